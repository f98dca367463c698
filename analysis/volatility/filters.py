"""Exponential filters. Each output depends on earlier inputs only, to the last bit."""

import math

import numpy as np

from riskbrief.analysis.arrays import Floats

# A daily volatility of a hundredth of a basis point: what a price that does not move is given in place of zero.
LEAST_VOLATILITY = 1e-6

RISKMETRICS_DECAY = 0.94
_LARGEST_EXPONENT = 500.0
_BACKCAST_WEIGHTS = 0.94 ** np.arange(75)


def decayed_sum(values: Floats, decay: float) -> Floats:
    """y[t] = values[t] + decay * y[t - 1] along the last axis, without a loop over days.

    It is a cumulative sum of values[t] / decay^t, taken in runs short enough for that weight not to overflow.
    """
    if decay < 1e-100:
        return values.copy()
    rate, days = -math.log(decay), values.shape[-1]
    run = days if rate * days <= _LARGEST_EXPONENT else int(_LARGEST_EXPONENT / rate)
    growth = np.exp(rate * np.arange(run))
    sums = np.empty(values.shape)
    for start in range(0, days, run):
        weights = growth[: days - start]
        weighted = values[..., start : start + run] * weights
        if start:
            weighted[..., 0] += decay * sums[..., start - 1]
        np.divide(weighted.cumsum(axis=-1), weights, out=sums[..., start : start + run])
    return sums


def decayed_mean(values: Floats, decay: float) -> Floats:
    """Each day's exponentially weighted mean of the values so far, passing over NaN."""
    known = ~np.isnan(values)
    total, weight = decayed_sum(np.stack([np.where(known, values, 0), known]), decay)
    return np.asarray(total / np.where(weight > 0, weight, np.nan))


def backcast(values: Floats) -> float:
    """A filter's level before the first day: the mean of the first 75 values, the earliest weighing most."""
    weights = _BACKCAST_WEIGHTS[: len(values)]
    return float(weights @ values[: len(weights)] / weights.sum())


def smoothed(values: Floats, decay: float) -> Floats:
    """The exponentially weighted mean before the first value and after each: one longer than `values`."""
    return decayed_sum(np.concatenate([[backcast(values)], (1 - decay) * values]), decay)
