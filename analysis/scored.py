"""Forecasts beside their outcomes. This is the only place where the two are paired."""

from dataclasses import dataclass

import numpy as np

from riskbrief.analysis.arrays import Dates, Flags, Floats, Ints
from riskbrief.analysis.market import Market
from riskbrief.analysis.measures import MAIN_VAR, Measure
from riskbrief.analysis.tables import rounded

Numbers = dict[str, Floats]  # by the name of a measure, or "p_loss"; one value per day


def hits(realized: Floats, var: Floats) -> Flags:
    """The exceptions. A loss exactly equal to the VaR is not one."""
    return realized < -var


@dataclass(frozen=True)
class Scored:
    """Row i holds the return of the day `dates[i]`, and what was forecast for that day. Dates rise."""

    dates: Dates
    realized: Floats
    numbers: Numbers

    def __len__(self) -> int:
        return len(self.dates)

    def __getitem__(self, measure: Measure) -> Floats:
        return self.numbers[measure.name]

    def hits(self, measure: Measure = MAIN_VAR) -> Flags:
        return hits(self.realized, self[measure])

    def rows(self, which: slice | Flags | Ints) -> "Scored":
        return Scored(self.dates[which], self.realized[which], {name: x[which] for name, x in self.numbers.items()})

    def last(self, days: int) -> "Scored":
        return self.rows(slice(-days, None))

    def on(self, dates: Dates) -> Numbers:
        """The forecasts for the given days, with NaN for a day that has none."""
        rows = np.where(np.isin(dates, self.dates), np.searchsorted(self.dates, dates), len(self))
        return {name: np.append(values, np.nan)[rows] for name, values in self.numbers.items()}


def paired(market: Market, made_on: Dates, numbers: Numbers, days: int = 1) -> Scored:
    """Give each forecast the return over the first `days` closes after it was made, and the date of the last of them.

    One that has no outcome yet is left out. Both are rounded as the tables round them, so that every statistic can be
    repeated exactly from those tables.
    """
    first = np.searchsorted(market.dates, made_on, side="right")
    known = first + days <= len(market.dates)
    spans = first[known, None] + np.arange(days)
    realized = rounded(market.returns[spans].sum(axis=1))
    return Scored(market.dates[spans[:, -1]], realized, {name: rounded(x[known]) for name, x in numbers.items()})
