"""k nearest neighbours, by Euclidean distance. Of two rows at the same distance, the earlier is the nearer."""

from collections.abc import Iterator, Sequence

import numpy as np

from analysis.arrays import Flags, Floats, Ints

BATCH_CELLS = 40_000  # queries times rows: small enough for the processor's cache
ROW_BITS = 20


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
    events = [labels[order].cumsum(axis=1)[:, depths - 1] for order in nearest(rows, queries, max(ks))]
    return np.asarray((np.concatenate(events) / depths).T)
