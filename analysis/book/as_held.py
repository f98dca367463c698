"""The book as it was held: each past close's holdings, and what they went on to make or lose."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from riskbrief.analysis.arrays import Floats
from riskbrief.analysis.book.history import History, complete
from riskbrief.analysis.book.risk import Stream, stream_of
from riskbrief.analysis.book.valuation import Positions, revalue
from riskbrief.analysis.holdings import AS_HELD_DAYS, FEWEST_FITTED_MOVES, Book


@dataclass(frozen=True)
class HeldDay:
    day: int
    positions: Positions
    stream: Stream  # these positions through the window up to this close, from nothing that came later


def held_days(book: Book, history: History, window: slice, fewest_returns: int) -> Iterator[HeldDay]:
    """Yield each recent close before the last whose holdings are known and can be forecast, oldest first."""
    observed, last = history.observed, window.stop - 1
    starts = [observed.day_of(snapshot.date) for snapshot in book.snapshots]
    months = observed.dates.astype("datetime64[M]")
    incomplete = np.array(sorted(history.residuals), dtype=np.int64)
    unproxied = np.array([not observed.instruments[column].proxy for column in incomplete], dtype=bool)
    moves_seen = np.isfinite(observed.changes[:, incomplete]).cumsum(axis=0)
    known, fitted_on, fitted_for = history, None, np.zeros(len(incomplete), dtype=bool)
    for day in range(max(starts[0], last - AS_HELD_DAYS, window.start + fewest_returns - 1), last):
        snapshot = book.snapshots[bisect_right(starts, day) - 1]
        positions = known.positions(snapshot, day)
        held = positions.values[incomplete] != 0
        if np.isnan(positions.values).any() or (held & unproxied & (moves_seen[day] < FEWEST_FITTED_MOVES)).any():
            continue
        if len(incomplete) and (fitted_on != months[day] or (held & ~fitted_for).any()):
            known, fitted_on, fitted_for = complete(observed, snapshot.positions, day), months[day], held
            positions = known.positions(snapshot, day)
        yield HeldDay(day, positions, stream_of(known, positions, slice(window.start, day + 1)))


def outcome(history: History, positions: Positions, day: int, horizon: int = 1) -> Floats:
    """Return each position's profit if it is left unchanged for `horizon` days after the close of `day`."""
    return np.nan_to_num(revalue(positions, history.moves(day, day + horizon)))
