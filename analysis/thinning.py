"""Thin a long line for a chart without losing its extremes."""

import numpy as np

from riskbrief.analysis.arrays import Dates, Floats, Ints


def outline(dates: Dates, *lines: Floats, points: int = 2000) -> Ints:
    """The days to draw: both ends, and each line's lowest and highest day in every stretch of the calendar.

    The stretches are fixed by the calendar, so the same days are kept when the window moves on.
    """
    if len(dates) <= points:
        return np.arange(len(dates))
    day = dates.astype(np.int64)
    stretch = day // 2 ** int(np.ceil(np.log2((day[-1] - day[0]) * 2 * len(lines) / points)))
    first = np.flatnonzero(np.diff(stretch, prepend=stretch[0] - 1))
    last = np.append(first[1:], len(day)) - 1
    extremes = [np.lexsort((line, stretch))[np.r_[first, last]] for line in lines]
    return np.unique(np.concatenate([[0, len(day) - 1], *extremes]))
