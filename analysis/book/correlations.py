"""How instruments move together, and how that has changed."""

import numpy as np

from riskbrief.analysis.arrays import Floats, Ints
from riskbrief.analysis.trailing import trailing_sum

QUARTER = 63  # trading days


def correlation_matrix(returns: Floats) -> Floats:
    """Correlate the columns of days by instruments. A column that never moves has NaN."""
    centred = returns - returns.mean(axis=0)
    size = np.linalg.norm(centred, axis=0)
    unit = centred / np.where(size > 0, size, np.nan)
    return np.asarray(np.clip(unit.T @ unit, -1, 1))


def mean_correlations(returns: Floats) -> Floats:
    """Return the mean correlation of all pairs of columns over each run of QUARTER days; NaN where none moves."""
    first, second = np.triu_indices(returns.shape[1], 1)

    def quarterly(columns: Floats) -> Floats:
        return np.array([trailing_sum(column, QUARTER)[QUARTER - 1 :] / QUARTER for column in columns.T])

    means = quarterly(returns)
    variances = quarterly(returns**2) - means**2
    covariances = quarterly(returns[:, first] * returns[:, second]) - means[first] * means[second]
    moved = (variances[first] > 1e-14) & (variances[second] > 1e-14)
    correlations = np.where(moved, covariances, 0) / np.sqrt(np.where(moved, variances[first] * variances[second], 1))
    return np.asarray(correlations.sum(axis=0) / np.where(moved.any(axis=0), moved.sum(axis=0), np.nan))


def clustered_order(correlations: Floats) -> Ints:
    """Return an order of the instruments in which those that move together are neighbours."""
    from scipy.cluster import hierarchy  # slow to load, and only this chapter needs it

    distances = np.sqrt((1 - np.nan_to_num(correlations)) / 2)[np.triu_indices(len(correlations), 1)]
    return hierarchy.leaves_list(hierarchy.linkage(distances, "average", optimal_ordering=True)).astype(np.int64)
