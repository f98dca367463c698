"""k-means: Lloyd's algorithm from a k-means++ start."""

import numpy as np

from riskbrief.analysis.arrays import Floats, Ints

MOST_ROUNDS = 50


def _spread_start(points: Floats, count: int, rng: np.random.Generator) -> Floats:
    centres = [points[rng.integers(len(points))]]
    distance = ((points - centres[0]) ** 2).sum(axis=1)
    while len(centres) < count and distance.any():
        centres.append(points[rng.choice(len(points), p=distance / distance.sum())])
        distance = np.minimum(distance, ((points - centres[-1]) ** 2).sum(axis=1))
    return np.array(centres)


def nearest(points: Floats, centres: Floats) -> Ints:
    return np.asarray(np.argmin((centres**2).sum(axis=1) - np.einsum("pf,cf->pc", points, 2 * centres), axis=1))


def _means(points: Floats, labels: Ints) -> Floats:
    sizes = np.bincount(labels)
    totals = np.column_stack([np.bincount(labels, column) for column in points.T])
    return np.asarray(totals[sizes > 0] / sizes[sizes > 0, None])


def kmeans(points: Floats, count: int, rng: np.random.Generator) -> tuple[Floats, Ints]:
    """Each cluster's mean, and each point's cluster. There are fewer than `count` if the points allow no more."""
    labels = nearest(points, _spread_start(points, count, rng))
    for _ in range(MOST_ROUNDS):
        before, labels = labels, nearest(points, _means(points, labels))
        if np.array_equal(before, labels):
            break
    return _means(points, labels), np.unique(labels, return_inverse=True)[1]
