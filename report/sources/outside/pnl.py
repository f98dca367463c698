"""Check a column of daily profit and loss."""

import math
from collections.abc import Callable, Sequence
from datetime import date
from itertools import pairwise
from statistics import median

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.outside_inputs import DatedPnl
from riskbrief.report import clock

Place = Callable[[int], str]  # names a row in a message: "line 17"
Figures = Sequence[float | None]

MOST_DAYS = 30_000
LARGEST_FIGURE = 1e18
LONGEST_STEP = 4  # calendar days from one trading day to the next, on most days
# The checks of shape need this many days, or chance would set them off.
FEWEST_JUDGED = 40


def checked_figures(values: Figures, heading: str, place: Place) -> list[float | None]:
    """The values with None for NaN. One that no sum of money can be is refused."""
    for row, value in enumerate(values):
        if value is not None and abs(value) > LARGEST_FIGURE:
            raise InputError(f"{place(row)}: {value:g} under {heading!r} is too large to be a profit or a loss")
    return [None if value is None or math.isnan(value) else float(value) for value in values]


def checked_pnl(days: Sequence[date], values: Figures, place: Place) -> DatedPnl:
    """One figure for each day, oldest first. Rows may come in any order, and may repeat a day with the same figure."""
    rows: dict[date, int] = {}
    for row, day in enumerate(days):
        first = rows.setdefault(day, row)
        if values[first] is None:
            rows[day] = row
        elif values[row] not in (None, values[first]):
            raise InputError(
                f"{place(first)} and {place(row)} give different profit and loss for {day}; "
                "a file holds one portfolio, so put each desk in a file of its own"
            )
    dates = sorted(rows)
    if len(dates) > MOST_DAYS:
        raise InputError(f"it has more than {MOST_DAYS:,} days, which is the limit")
    known = {day: value for day in dates if (value := values[rows[day]]) is not None}
    if not known:
        raise InputError("its column of profit and loss holds no figures")
    # A day ahead of this clock may be today further east.
    if ((last := max(known)) - clock.today()).days > 1:
        raise InputError(f"{place(rows[last])} gives a profit or loss for {last}, which is still to come")
    if len(known) >= FEWEST_JUDGED:
        _check_shape(list(known), list(known.values()))
    return DatedPnl(tuple(dates), tuple(map(known.get, dates)))


def _check_shape(days: list[date], values: list[float]) -> None:
    if (step := median((later - day).days for day, later in pairwise(days))) > LONGEST_STEP:
        raise InputError(f"its days are mostly {step:g} days apart, and the tests are for daily profit and loss")
    if not any(values):
        raise InputError("its profit and loss is zero on every day")
    if min(values) >= 0 or max(values) <= 0:
        raise InputError(
            "its profit and loss has the same sign on every day, as values, running totals or sizes do; "
            "give each day's own profit, negative for a loss"
        )
    # Daily profits are as far from the day before as from their centre, or further. A running total is far nearer.
    moved = [value for value in values if value]
    centre = median(moved)
    if sum(abs(later - value) for value, later in pairwise(moved)) < sum(abs(value - centre) for value in moved) * 0.6:
        raise InputError(
            "its profit and loss changes little from day to day, as a running total or a sum over several days does; "
            "give each day's own profit"
        )
