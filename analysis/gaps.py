"""Find the stretches in which a series has no new price: flat runs and holes."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from riskbrief.analysis.arrays import Dates, Floats
from riskbrief.analysis.inputs import WEEKS
from riskbrief.analysis.market import as_dates

FLAT_CLOSES = 5
HOLE_DAYS = 3
HOLE_WEEKDAYS = 8  # where holidays are unknown: Golden Week and the Lunar New Year take up to seven
YEAR = 250
UNLIKELY = 1e-5  # the chance of a flat run, on any one day, below which it is doubted


@dataclass(frozen=True)
class Gap:
    first: np.datetime64  # the first of the identical closes, or the first day that is missing
    last: np.datetime64  # the last of them, or the close after the hole
    kind: str
    days: int
    is_doubtful: bool = True


def flats(dates: Dates, returns: Floats) -> list[Gap]:
    """Runs of identical closes, from the dates of n closes and their n - 1 returns.

    A run is not doubtful where closes often repeated in the year before, as those of a pegged or coarse price do.
    """
    edges = np.concatenate([[0], np.flatnonzero(returns) + 1, [len(dates)]])
    lengths, found = np.diff(edges), []
    for run in np.flatnonzero(lengths >= FLAT_CLOSES):
        start, length = edges[run], int(lengths[run])
        repeats = float(np.count_nonzero(returns[max(0, start - YEAR) : start] == 0) / max(1, min(start, YEAR)))
        found.append(Gap(dates[start], dates[start + length - 1], "flat", length, repeats ** (length - 1) < UNLIKELY))
    return found


def shortest_hole(calendar: str) -> int:
    return HOLE_WEEKDAYS if calendar in WEEKS and calendar != "every day" else HOLE_DAYS


def holes(dates: Dates, calendar: str, holidays: Sequence[date]) -> list[Gap]:
    """Runs of trading days without a close."""
    week = WEEKS.get(calendar, WEEKS["weekdays"])
    trading = np.busdaycalendar([day in week for day in range(7)], as_dates(holidays))
    after = dates[:-1] + np.timedelta64(1, "D")
    first_missing = np.busday_offset(after, 0, roll="forward", busdaycal=trading)
    missing = np.busday_count(after, dates[1:], busdaycal=trading)
    long = np.flatnonzero(missing >= shortest_hole(calendar))
    return [Gap(first_missing[gap], dates[gap + 1], "hole", int(missing[gap])) for gap in long]
