"""Training sets with invented labels, and the neighbour models fitted to all of them at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from riskbrief.analysis.arrays import Dates, Floats, Ints
from riskbrief.analysis.study.neighbours import nearest

Counts = NDArray[np.int16]


@dataclass(frozen=True)
class TrainingSets:
    """Each set is a count for every real row. Its draws stand in row order, and in order of drawing within a row."""

    counts: Counts  # sets by rows
    events: Counts  # sets by rows
    first_draw: Counts  # sets by rows: where the row's draws start
    events_before: Counts  # sets by (size + 1): the events among the draws before each place

    def events_among(self, sets: Ints, rows: Ints, copies: Ints) -> Ints:
        """The events among the first `copies` draws of a row."""
        start = self.first_draw[sets, rows]
        return np.asarray(self.events_before[sets, start + copies] - self.events_before[sets, start])


def draw_sets(dates: Dates, truth: Floats, *, size: int, sets: int, seed: int) -> TrainingSets:
    """Rows with replacement, and fresh labels.

    A draw names a calendar day, on a ring long enough for the window, and is passed over if that day is no row. So
    every row is equally likely, and when the window moves by a day nearly all draws fall on the same dates as before.
    """
    days = dates.astype(np.int64)
    ring = np.full(1 << int(days[-1] - days[0]).bit_length(), -1, dtype=np.min_scalar_type(-len(days)))
    ring[days % len(ring)] = np.arange(len(days))
    counts, events = np.empty((2, sets, len(days)), dtype=np.int16)
    events_before = np.zeros((sets, size + 1), dtype=np.int16)
    for index in range(sets):
        rows, chances = _draws(ring, size, np.random.default_rng([seed, size, index]))
        labels = chances < truth[rows]
        counts[index] = np.bincount(rows, minlength=len(days))
        events[index] = np.bincount(rows[labels], minlength=len(days))
        events_before[index, 1:] = labels[np.argsort(rows, kind="stable")].cumsum()
    return TrainingSets(counts, events, counts.cumsum(axis=1, dtype=np.int16) - counts, events_before)


def _draws(ring: Ints, size: int, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """`size` rows, and a uniform number for each. The whole part of a draw is its day, and the fraction its number."""
    places = np.empty(0)
    while len(places) < size:
        tried = rng.random(size) * len(ring)
        places = np.concatenate([places, tried.compress(ring.take(tried.astype(np.intp)) >= 0)])
    days = places[:size].astype(np.intp)
    return ring.take(days), places[:size] - days


def neighbour_predictions(rows: Floats, queries: Floats, drawn: TrainingSets, ks: Sequence[int]) -> Floats:
    """Probabilities by k, set and query; `ks` must rise.

    The real rows are ranked once for each query. All sets and queries then walk down that ranking together, adding up
    their draws, and each notes its events as it passes each k.
    """
    if not ks:
        return np.empty((0, len(drawn.counts), len(queries)))
    counts, events = np.ascontiguousarray(drawn.counts.T), np.ascontiguousarray(drawn.events.T)
    shape = (len(queries), len(drawn.counts))
    seen, hits, passed = np.zeros((3, *shape), dtype=np.int16)
    targets = np.array([*ks, np.iinfo(np.int16).max], dtype=np.int16)
    wanted, found = np.full(shape, targets[0]), np.full((len(ks), *shape), np.nan)
    for step in _ranking(rows, queries, drawn, ks[-1]):
        added, scored = counts.take(step, axis=0), events.take(step, axis=0)
        seen += added
        hits += scored
        cells = np.flatnonzero(seen >= wanted)
        while len(cells):  # one row's draws may pass several values of k
            query, sets = np.divmod(cells, shape[1])
            k, stage = wanted.take(cells), passed.take(cells)
            among = drawn.events_among(sets, step[query], k - seen.take(cells) + added.take(cells))
            found[stage, query, sets] = (hits.take(cells) - scored.take(cells) + among) / k
            passed.put(cells, stage + 1)
            wanted.put(cells, targets[stage + 1])
            cells = cells[seen.take(cells) >= wanted.take(cells)]
        if passed.min() == len(ks):
            return found.transpose(0, 2, 1)
    raise RuntimeError("the ranking of neighbours ran out")


def _ranking(rows: Floats, queries: Floats, drawn: TrainingSets, k: int) -> Ints:
    """Ranks by queries, deep enough that the chance of holding fewer than k draws is below 1e-15."""
    draws_per_row = drawn.counts[0].sum() / len(rows)
    depth = min(len(rows), int((k + 8 * np.sqrt(k) + 40) / draws_per_row) + 1)
    narrow = np.min_scalar_type(len(rows))
    return np.concatenate([order.astype(narrow) for order in nearest(rows, queries, depth)]).T
