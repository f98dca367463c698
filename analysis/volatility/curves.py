"""Quantile curves: values at fixed levels, joined by straight lines in the level's log odds.

The outer lines run on without end, so both tails are exponential, and the tail mean has a closed form.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit, xlogy

from riskbrief.analysis.arrays import Flags, Floats, Ints

_LOWER = np.array([0.0025, 0.01, 0.025, 0.05, 0.1, 0.2, 0.35])
LEVELS = np.concatenate([_LOWER, [0.5], np.round(1 - _LOWER[::-1], 4)])
MEDIAN = len(_LOWER)
LOG_ODDS = logit(LEVELS)
# Neighbouring quantiles are at least this far apart, so that a flat curve still has a tail beyond its VaR.
LEAST_STEP = 1e-8


def position(level: float) -> int:
    """The column of one of LEVELS."""
    return list(LEVELS).index(level)


def _segments(log_odds: Floats) -> tuple[Ints, Floats]:
    left = np.clip(np.searchsorted(LOG_ODDS, log_odds, side="right") - 1, 0, len(LEVELS) - 2)
    return left, (log_odds - LOG_ODDS[left]) / (LOG_ODDS[left + 1] - LOG_ODDS[left])


def interpolate(values: Floats, levels: Floats) -> Floats:
    """Curves whose last axis holds the values at LEVELS, read at other levels."""
    left, share = _segments(logit(levels))
    return np.asarray(values[..., left] + share * (values[..., left + 1] - values[..., left]))


def crosses(values: Floats) -> Flags:
    """Whether each curve falls anywhere as the level rises."""
    return np.asarray((np.diff(values) < 0).any(axis=-1))


@dataclass(frozen=True)
class Curves:
    """A `Distribution`: one strictly rising curve per day."""

    values: Floats
    raw: Floats  # as the network gave them

    @classmethod
    def rearranged(cls, values: Floats) -> "Curves":
        """Sort each day's quantiles (Chernozhukov, Fernández-Val and Galichon, 2010), and part any ties."""
        ordered = np.sort(values)
        for column in range(1, len(LEVELS)):
            ordered[:, column] = np.maximum(ordered[:, column], ordered[:, column - 1] + LEAST_STEP)
        return cls(ordered, values)

    def quantiles(self, levels: Floats) -> Floats:
        return interpolate(self.values, levels)

    def tail_mean(self, level: float) -> Floats:
        edges = np.concatenate([[0], np.minimum(LEVELS[1:-1], level), [level]])
        mass = np.diff(edges)
        log_odds_integral = np.diff(xlogy(edges, edges) + xlogy(1 - edges, 1 - edges))
        slopes = np.diff(self.values) / np.diff(LOG_ODDS)
        parts = self.values[:, :-1] * mass + slopes * (log_odds_integral - LOG_ODDS[:-1] * mass)
        return np.asarray(np.cumsum(parts, axis=1)[:, -1] / level)  # unlike sum, always adds in one order

    def probability_below(self, threshold: float) -> Floats:
        left = (self.values[:, 1:-1] < threshold).sum(axis=1)
        days = np.arange(len(left))
        low, high = self.values[days, left], self.values[days, left + 1]
        return np.asarray(expit(LOG_ODDS[left] + (threshold - low) / (high - low) * np.diff(LOG_ODDS)[left]))
