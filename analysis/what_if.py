"""A book's risk before and after some proposed trades."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from riskbrief.analysis.book.context import BookContext
from riskbrief.analysis.book.trades import after_trades
from riskbrief.analysis.book.valuation import Positions
from riskbrief.analysis.holdings import Position
from riskbrief.analysis.inputs import Inputs
from riskbrief.analysis.limits.exposure import Reading, limits_of
from riskbrief.analysis.limits.held import book_exposure
from riskbrief.analysis.stress.portfolio import book_portfolio


@dataclass(frozen=True)
class Figure:
    """Sums of money, with their shares of net asset value; None where that is near zero."""

    before: float
    after: float
    change: float
    before_of_nav: float | None
    after_of_nav: float | None


@dataclass(frozen=True)
class LimitChange:
    before: Reading
    after: Reading
    state: str  # after the trades


@dataclass(frozen=True)
class WhatIf:
    positions: dict[str, Figure]  # the value of each instrument that is traded
    figures: dict[str, Figure]  # each measure of risk, then "gross" and "net"
    limits: dict[str, LimitChange]


def what_if(inputs: Inputs, trades: Sequence[Position]) -> WhatIf:
    """The trades are done at the last close and paid for in cash, so the net asset value stays as it is."""
    context = BookContext(inputs, others=trades)
    before, after = context.positions, after_trades(context.history, context.book.today, trades)

    def figure(old: float, new: float) -> Figure:
        return Figure(old, new, new - old, *(None if np.isnan(x) else x for x in map(context.of_nav, (old, new))))

    def numbers(positions: Positions) -> dict[str, float]:
        return context.risk_of(positions, longer=True) | {"gross": positions.gross, "net": positions.net}

    old, new = numbers(before), numbers(after)
    traded = np.flatnonzero(before.values != after.values)
    return WhatIf(
        positions={context.names[at]: figure(before.values[at], after.values[at]) for at in traded},
        figures={name: figure(old[name], new[name]) for name in old},
        limits=_limits(context, after, trades),
    )


def _limits(context: BookContext, after: Positions, trades: Sequence[Position]) -> dict[str, LimitChange]:
    today = book_portfolio(context)
    traded = replace(today, positions=after, held=(*trades, *today.held))
    exposures, changes = [book_exposure(context, each, context.nav) for each in (today, traded)], {}
    for limit in limits_of(context.inputs.settings):
        old, new = (each.reading(limit) for each in exposures)
        changes[limit.name] = LimitChange(old, new, new.state(limit.warning))
    return changes
