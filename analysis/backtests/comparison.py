"""Whether one model's losses are lower than another's by more than chance."""

from typing import Literal

import numpy as np
from scipy.special import stdtr

from riskbrief.analysis.arrays import Floats
from riskbrief.analysis.backtests.verdict import TIE, Verdict, rejected
from riskbrief.analysis.bootstrap import block_means

Contest = Literal["lower loss", "higher loss", "cannot be told apart", "not tested"]

# Both tests need a mean to be near normal, and a shorter sample holds only a day or two of the 1% tail.
FEWEST_COMPARED_DAYS = 250
SET_CONFIDENCE = 0.9
REPLICATIONS = 1999


def long_run_variance(values: Floats) -> float:
    """Newey and West's estimate, with Bartlett weights on floor(4 (n / 100)^(2/9)) lags."""
    centred = values - values.mean()
    lags = int(4 * (len(values) / 100) ** (2 / 9))
    covariances = sum((1 - lag / (lags + 1)) * (centred[lag:] * centred[:-lag]).sum() for lag in range(1, lags + 1))
    return float((centred**2).sum() + 2 * covariances) / len(values)


def diebold_mariano(losses: Floats, benchmark: Floats) -> Verdict:
    """Two-sided, and positive where the model lost less; with Harvey, Leybourne and Newbold's one-day factor."""
    saved, days = benchmark - losses, len(losses)
    if days < FEWEST_COMPARED_DAYS or not (variance := long_run_variance(saved)) > 0:
        return Verdict(np.nan, np.nan)
    statistic = float(saved.mean() / np.sqrt(variance / days) * np.sqrt((days - 1) / days))
    return Verdict(statistic, float(2 * stdtr(days - 1, -abs(statistic))))


def contest(statistic: float | None, p_value: float | None) -> Contest:
    """A Diebold-Mariano test as a finding."""
    if statistic is None or np.isnan(statistic):
        return "not tested"
    if not rejected(p_value):
        return "cannot be told apart"
    return "lower loss" if statistic > 0 else "higher loss"


def confidence_set_p_values(losses: Floats, seed: int) -> Floats:
    """Hansen, Lunde and Nason's model confidence set, for one row of losses per model.

    It uses the range statistic, which compares pairs: one wild model then cannot hide the differences among the rest.
    """
    if losses.shape[1] < FEWEST_COMPARED_DAYS:
        return np.full(len(losses), np.nan)
    means = losses.mean(axis=1)
    errors = (block_means(losses.T, replications=REPLICATIONS, seed=seed) - means).T
    pair_errors = errors[:, None] - errors[None]
    spread = np.sqrt((pair_errors**2).mean(axis=-1))
    spread[spread == 0] = np.inf  # a model against itself, or against its twin
    excess, simulated = (means[:, None] - means[None]) / spread, pair_errors / spread[..., None]
    p_values, left, highest = np.ones(len(losses)), list(range(len(losses))), 0.0
    while len(left) > 1:
        pairs = np.ix_(left, left)
        worst = excess[pairs].max(axis=1)
        highest = max(highest, float((simulated[pairs].max(axis=(0, 1)) >= worst.max() - TIE).mean()))
        p_values[left.pop(int(worst.argmax()))] = highest
    return p_values
