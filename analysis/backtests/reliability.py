"""Whether probabilities mean what they say: the CORP diagram of Dimitriadis, Gneiting and Jordan, and Murphy's."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import isotonic_regression

from riskbrief.analysis.arrays import Flags, Floats, Ints
from riskbrief.analysis.backtests.scores import alarm_cost, break_even, brier
from riskbrief.analysis.backtests.verdict import simulated_p_value

RESAMPLES = 399
BAND = (0.05, 0.95)
CELLS_AT_ONCE = 100_000


@dataclass(frozen=True)
class Decomposition:
    """brier = miscalibration - discrimination + uncertainty."""

    brier: float
    miscalibration: float
    discrimination: float
    uncertainty: float


def isotonic(events: Ints, days: Ints) -> Floats:
    """For each row of counts, the rising sequence nearest to events / days."""
    return np.array([isotonic_regression(row / days, weights=days).x for row in events])


class Reliability:
    """`observed` is how often the event followed each distinct `forecast`, fitted to rise with it."""

    def __init__(self, happened: Flags, probability: Floats) -> None:
        self.happened, self.probability = happened, probability
        self.forecast, self._group, self.days = np.unique(probability, return_inverse=True, return_counts=True)
        self._events = np.bincount(self._group[happened], minlength=len(self.forecast))
        self.observed = isotonic(self._events[None], self.days)[0]

    def decomposition(self) -> Decomposition:
        score = float(brier(self.happened, self.probability).mean())
        recalibrated = float(brier(self.happened, self.observed[self._group]).mean())
        uncertainty = float(self.happened.var())
        return Decomposition(score, score - recalibrated, uncertainty - recalibrated, uncertainty)

    def if_calibrated(self, at: Ints, seed: int) -> tuple[float, Floats]:
        """Draw outcomes from the forecasts themselves: the p-value of the miscalibration, and a 90% band at `at`."""
        rng = np.random.default_rng(seed)
        rising, starts = np.repeat(self.forecast, self.days), np.cumsum(self.days) - self.days
        scores, curves = [], []
        for batch in np.array_split(np.arange(RESAMPLES), min(1 + RESAMPLES * len(rising) // CELLS_AT_ONCE, RESAMPLES)):
            events = np.add.reduceat(rng.random((len(batch), len(rising))) < rising, starts, axis=1, dtype=np.int64)
            fitted = isotonic(events, self.days)
            scores.append(self._miscalibration(events, fitted))
            curves.append(fitted[:, at])
        observed = float(self._miscalibration(self._events, self.observed))
        return simulated_p_value(observed, np.concatenate(scores)), np.quantile(np.concatenate(curves), BAND, axis=0)

    def _miscalibration(self, events: Ints, fitted: Floats) -> Floats:
        """The summed Brier score that recalibration saves."""
        return np.asarray(((self.forecast - fitted) * (self.days * (self.forecast + fitted) - 2 * events)).sum(axis=-1))


def alarm_costs(happened: Flags, probability: Floats, ratios: Floats) -> Floats:
    """The mean cost at each ratio. Divided by 1 + ratio it is the elementary score of the Murphy diagram."""
    return np.array([alarm_cost(happened, probability > break_even(ratio), ratio).mean() for ratio in ratios])
