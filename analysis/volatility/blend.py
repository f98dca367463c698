"""The scale that `blend_t` gives tomorrow's return: a fixed blend of GJR-GARCH, recent moves and implied volatility.

Every constant was chosen on data that ends before 2016; docs/methods/forecasts.md says how. Changing one to suit later
data would void the measured accuracy.
"""

import numpy as np

from riskbrief.analysis.arrays import Floats
from riskbrief.analysis.volatility.filters import LEAST_VOLATILITY, decayed_mean, smoothed

# Of the four running means, in the order of `signals`.
DECAYS = (0.98, 0.85, 0.99, 0.99)
IMPLIED_DECAY = 0.95


def signals(returns: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """What each running mean averages: the size of a move, the size of a fall, the return, and the size again."""
    sizes = np.abs(returns)
    return sizes, np.maximum(-returns, 0), returns, sizes


def running_means(returns: Floats) -> list[Floats]:
    return [smoothed(signal, decay) for signal, decay in zip(signals(returns), DECAYS, strict=True)]


def from_closes(gjr_volatility: Floats, means: list[Floats]) -> Floats:
    """Roughly the expected size of the next move. Recent falls raise it, and so does a long rally."""
    size, fall, drift, travel = means
    trend = drift / np.maximum(travel, LEAST_VOLATILITY)  # from -1, all falls, to 1, all rises
    return np.asarray((0.3 * gjr_volatility + 0.3 * size + 0.6 * fall) * np.exp(0.45 * trend))


def with_implied(scale: Floats, implied: Floats, fit_days: int) -> Floats:
    """Move each close's scale towards its implied volatility. NaN on a day without one.

    Both terms are differences of logarithms from their own past, so the units of `implied` do not matter.
    """
    level = np.log(implied)
    gap = level - np.log(scale)
    unusual_gap = gap - np.nanmean(gap[:fit_days])
    return np.asarray(scale * np.exp(0.6 * unusual_gap + 0.5 * (level - decayed_mean(level, IMPLIED_DECAY))))
