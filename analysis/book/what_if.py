"""A book's risk before and after some proposed trades."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from riskbrief.analysis.book.context import BookContext
from riskbrief.analysis.book.trades import after_trades
from riskbrief.analysis.book.valuation import Positions
from riskbrief.analysis.holdings import Position
from riskbrief.analysis.inputs import Inputs
from riskbrief.analysis.measures import MAIN_VAR


@dataclass(frozen=True)
class Figure:
    """Sums of money, with their shares of net asset value; None where that is near zero."""

    before: float
    after: float
    change: float
    before_of_nav: float | None
    after_of_nav: float | None


@dataclass(frozen=True)
class WhatIf:
    positions: dict[str, Figure]  # the value of each instrument that is traded
    figures: dict[str, Figure]  # each measure of risk, then "gross" and "net"
    limit_used: tuple[float, float] | None  # before and after


def what_if(inputs: Inputs, trades: Sequence[Position]) -> WhatIf:
    """The trades are done at the last close and paid for in cash, so the net asset value stays as it is."""
    context = BookContext(replace(inputs, earlier=None), others=trades)
    before, after = context.positions, after_trades(context.history, context.book.today, trades)

    def figure(old: float, new: float) -> Figure:
        return Figure(old, new, new - old, *(None if np.isnan(x) else x for x in map(context.of_nav, (old, new))))

    def numbers(positions: Positions) -> dict[str, float]:
        return context.risk_of(positions, longer=True) | {"gross": positions.gross, "net": positions.net}

    old, new, limit = numbers(before), numbers(after), inputs.settings.report.limit
    traded = np.flatnonzero(before.values != after.values)
    return WhatIf(
        positions={context.names[at]: figure(before.values[at], after.values[at]) for at in traded},
        figures={name: figure(old[name], new[name]) for name in old},
        limit_used=(old[MAIN_VAR.name] / limit, new[MAIN_VAR.name] / limit) if limit else None,
    )
