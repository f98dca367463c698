"""k nearest neighbours, by Euclidean distance. Of two rows at the same distance, the earlier is the nearer."""

from collections.abc import Iterator, Sequence

import numpy as np

from riskbrief.analysis.arrays import Flags, Floats, Ints

BATCH_CELLS = 40_000  # queries times rows: small enough for the processor's cache
ROW_BITS = 20
GROUP = 40


def nearest(rows: Floats, queries: Floats, depth: int) -> Iterator[Ints]:
    """The indices of each query's `depth` nearest rows, nearest first, for one batch of queries after another.

    Positive floats sort as their bits do. So each squared distance gives its last ROW_BITS to the row's index, and one
    sort of integers both ranks the rows and breaks ties. Distances that agree to about ten digits are a tie.
    """
    columns, indices, mask = np.ascontiguousarray(rows.T), np.arange(len(rows)), (1 << ROW_BITS) - 1
    size = max(1, BATCH_CELLS // len(rows))
    for at in range(0, len(queries), size):
        keys = _squared_distances(columns, queries[at : at + size]).view(np.int64)
        keys &= ~mask
        keys |= indices
        keys.partition(depth - 1, axis=1)
        yield np.sort(keys[:, :depth], axis=1) & mask


def _squared_distances(columns: Floats, queries: Floats) -> Floats:
    # Differences, not a matrix product: equal rows must be at exactly equal distances.
    total = np.zeros((len(queries), columns.shape[1]))
    gap = np.empty_like(total)
    for column, values in zip(columns, queries.T, strict=True):
        np.subtract(column, values[:, None], out=gap)
        total += np.square(gap, out=gap)
    return total


def neighbour_probabilities(rows: Floats, labels: Flags, queries: Floats, ks: Sequence[int]) -> Floats:
    """The share of large losses among the k nearest rows: one row for each k, one column for each query."""
    if not ks:
        return np.empty((0, len(queries)))
    depths = np.array(ks)
    events = np.empty((len(queries), len(ks)))
    columns = np.ascontiguousarray(rows.T)
    for group in _close_groups(queries, np.arange(len(queries))):
        near = _within_reach(columns, queries[group], max(ks))
        order = np.concatenate(list(nearest(rows[near], queries[group], max(ks))))
        events[group] = labels[near].take(order).cumsum(axis=1)[:, depths - 1]
    return np.asarray(events.T / depths[:, None])


def _close_groups(queries: Floats, members: Ints) -> Iterator[Ints]:
    """Halve the queries across their widest side, until each group is small."""
    if len(members) <= GROUP:
        yield members
        return
    points = queries[members]
    for half in np.array_split(members[points[:, np.ptp(points, axis=0).argmax()].argsort()], 2):
        yield from _close_groups(queries, half)


def _within_reach(columns: Floats, group: Floats, k: int) -> Ints:
    """The rows that can be among the k nearest of any query in a group, which keeps a long history affordable.

    With r the distance from the group's centre to its farthest query, and d that to its kth row, each query has k rows
    within d + r. So none of its k nearest is more than d + 2r from the centre.
    """
    centre = (group.min(axis=0) + group.max(axis=0)) / 2
    distances = np.sqrt(_squared_distances(columns, centre[None])[0])
    reach = np.partition(distances, k - 1)[k - 1] + 2 * np.linalg.norm(group - centre, axis=1).max()
    return np.flatnonzero(distances <= reach * (1 + 1e-6))
