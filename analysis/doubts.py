"""Find the moves that look like faults in the prices rather than moves of the market."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from riskbrief.analysis.arrays import Dates, Floats

Rows = NDArray[np.intp]

SMALLEST_MOVE = 0.03
LONG_RUN, SHORT_RUN = 250, 10  # moves from which the usual size is judged
# In multiples of the usual move. A move with the shape of a known fault needs less to be doubted.
FAR, VERY_FAR = 8, 12
ISOLATED = 5  # against the days after it: a real crash unsettles them, and a fault does not
SPLIT_RATIOS = np.log([5 / 4, 4 / 3, 3 / 2, 5 / 2, *range(2, 11), 12, 15, 20, 25, 30, 40, 50])
NEAR, NEAR_SHARE = 4, 0.15  # the day's own move on top of a split: in usual moves, and as a share of the split
LEFT_AFTER_REVERSAL = 0.25


@dataclass(frozen=True)
class DoubtfulMoves:
    """One entry for each move, oldest first. The way back from a reversed move has no entry of its own."""

    rows: Rows  # positions in the returns
    dates: Dates
    kinds: NDArray[np.str_]  # "reversed", "split_ratio" or "outsized"
    ratios: Floats  # the close over the one before
    excess: Floats  # the part of the log return that a fault would explain

    def where(self, kept: NDArray[np.bool_]) -> "DoubtfulMoves":
        return DoubtfulMoves(self.rows[kept], self.dates[kept], self.kinds[kept], self.ratios[kept], self.excess[kept])

    def removed_from(self, returns: Floats) -> Floats:
        """The log returns as they would be if every one of these moves were a fault."""
        cleaned, is_reversed = returns.copy(), self.kinds == "reversed"
        cleaned[self.rows] -= self.excess
        cleaned[self.rows[is_reversed] + 1] += self.excess[is_reversed]
        return cleaned


def doubtful_moves(dates: Dates, returns: Floats) -> DoubtfulMoves:
    """Judge one instrument's daily log returns, shape (days,), each dated by its last close. NaN is no move."""
    rows, usual = _far_moves(returns)
    moves = returns[rows]
    sizes = np.abs(moves)
    is_reversed = np.abs(moves + np.append(returns, np.nan)[rows + 1]) < LEFT_AFTER_REVERSAL * sizes
    nearest = SPLIT_RATIOS[np.abs(sizes[:, None] - SPLIT_RATIOS).argmin(axis=1)]
    is_split = np.abs(sizes - nearest) < np.minimum(NEAR * usual, NEAR_SHARE * nearest)
    kinds = np.select([is_reversed, is_split], ["reversed", "split_ratio"], "outsized")
    excess = np.where(kinds == "split_ratio", np.sign(moves) * nearest, moves)
    is_way_back = np.isin(rows - 1, rows[is_reversed])
    found = DoubtfulMoves(rows, dates[rows], kinds, np.exp(moves), excess)
    return found.where((is_reversed | is_split | (sizes > VERY_FAR * usual)) & ~is_way_back)


def _far_moves(returns: Floats) -> tuple[Rows, Floats]:
    """The moves far outside those around them, and the usual size before each. Days without a move do not count."""
    moved = np.flatnonzero(np.abs(returns) > 0)
    sizes = np.abs(returns[moved])
    large = np.flatnonzero(sizes >= SMALLEST_MOVE)
    if not len(large):
        return large, np.zeros(0)
    # The fourth largest of ten follows a storm within days, yet a few faults close together do not hide each other.
    runs = sliding_window_view(np.pad(sizes, SHORT_RUN), SHORT_RUN)
    before, after = (np.sort(runs[large + shift])[:, -4] for shift in (0, SHORT_RUN + 1))
    stands_out = (sizes[large] > FAR * before) & (sizes[large] > ISOLATED * after)
    large, before = large[stands_out], before[stands_out]
    years = sliding_window_view(sizes, min(LONG_RUN, len(sizes)))
    usual = np.maximum(before, np.median(years[np.maximum(large - LONG_RUN, 0)], axis=1))
    far = sizes[large] > FAR * usual
    return moved[large[far]], usual[far]
