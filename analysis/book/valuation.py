"""What positions make or lose when prices and exchange rates move."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from riskbrief.analysis.arrays import Flags, Floats


class Moves(NamedTuple):
    """Both arrays have one entry per instrument on their last axis, and may have days or scenarios before it."""

    prices: Floats  # the simple return of a price, or the change of a yield in percentage points
    rates: Floats  # the simple return of the instrument's currency against the reporting currency


@dataclass(frozen=True)
class Positions:
    """A book at one close. Each array has one entry per instrument of a `History`; one not held has a value of 0."""

    values: Floats  # in the reporting currency; a future's is its notional
    sensitivities: Floats  # the return per unit of price move: 1, or -duration / 100 for a yield, or 0 for cash
    funded: Flags  # false for a future, which is no part of net asset value and holds no currency
    exposed: Flags  # false for cash in the reporting currency, which cannot move

    def with_values(self, values: Floats) -> "Positions":
        return replace(self, values=values)

    @property
    def price_exposures(self) -> Floats:
        return self.values * self.sensitivities

    @property
    def currency_exposures(self) -> Floats:
        return self.values * self.funded

    @property
    def gross(self) -> float:
        return float(np.abs(self.values[self.exposed]).sum())

    @property
    def net(self) -> float:
        return float(self.values[self.exposed].sum())


def revalue(positions: Positions, moves: Moves) -> Floats:
    """Return each position's profit in the reporting currency, in the shape of the moves. A loss is negative."""
    return positions.price_exposures * moves.prices * (1 + moves.rates) + positions.currency_exposures * moves.rates


def growth(positions: Positions, moves: Moves) -> Floats:
    """Return the factor by which the moves multiply each position's value, or a future's notional."""
    return (1 + positions.sensitivities * moves.prices) * (1 + moves.rates)
