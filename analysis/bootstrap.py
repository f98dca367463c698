"""The moving-block bootstrap (Künsch, 1989): resample runs of days, so that their dependence is kept.

A resample of n days is ceil(n / block) runs, each starting on any day that leaves room for it; the last run is cut to
fit. The same seed, length and block give the same resamples in every function here.
"""

import numpy as np
from numpy.typing import NDArray

from riskbrief.analysis.arrays import Floats, Ints

BLOCK_DAYS = 21
CONFIDENCE = 0.95


def _runs(days: int, replications: int, seed: int, block: int) -> tuple[Ints, Ints]:
    """The first day of each run, and the day after its last: one row per resample."""
    block = min(block, days)
    lengths = np.minimum(block, days - np.arange(0, days, block))
    starts = np.random.default_rng(seed).integers(0, days - block + 1, (replications, len(lengths)))
    return starts, starts + lengths


def block_counts(days: int, *, replications: int, seed: int, block: int = BLOCK_DAYS) -> NDArray[np.int16]:
    """How often each day is drawn: one row per resample, one column per day. Use them as weights."""
    counts = np.empty((replications, days), dtype=np.int16)
    for row, starts, stops in zip(counts, *_runs(days, replications, seed, block), strict=True):
        row[:] = (np.bincount(starts, minlength=days + 1) - np.bincount(stops, minlength=days + 1))[:-1].cumsum()
    return counts


def block_means(values: Floats, *, replications: int, seed: int, block: int = BLOCK_DAYS) -> Floats:
    """The mean of each resample. `values` has a row per day and any columns; the result has a row per resample."""
    days = len(values)
    totals = np.concatenate([np.zeros((1, *values.shape[1:])), np.cumsum(values, axis=0)])
    starts, stops = _runs(days, replications, seed, block)
    sums = np.zeros((replications, *values.shape[1:]))
    for start, stop in zip(starts.T, stops.T, strict=True):
        sums += totals[stop] - totals[start]
    return sums / days


def percentile_interval(resampled: Floats, confidence: float = CONFIDENCE) -> tuple[Floats, Floats]:
    """The central interval of a statistic that has one row per resample."""
    low, high = np.quantile(resampled, [(1 - confidence) / 2, (1 + confidence) / 2], axis=0)
    return low, high
