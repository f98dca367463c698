"""Simulate the headline model over several days. Each day's move feeds the next day's scale."""

import math

import numpy as np

from riskbrief.analysis.arrays import Floats
from riskbrief.analysis.volatility.blend import DECAYS, from_closes, signals
from riskbrief.analysis.volatility.garch import Garch

PATHS = 40_000


def t_shocks(nu: float, days: int, seed: int) -> Floats:
    """Student t draws of unit variance, one row per day. Half the paths mirror the other half.

    They depend on the seed and not on the date, so a change from one day's figure to the next is not noise.
    """
    half = np.random.default_rng(seed).standard_t(nu, (days, PATHS // 2)) * math.sqrt(1 - 2 / nu)
    return np.hstack([half, -half])


def total_returns(garch: Garch, gjr_volatility: float, means: list[float], shocks: Floats) -> Floats:
    """Each path's log return over all the days, from today's GJR volatility and running means."""
    total = np.zeros(shocks.shape[1])
    variance, levels = np.array([gjr_volatility**2]), [np.array([mean]) for mean in means]
    for shock in shocks:
        returns = from_closes(np.sqrt(variance), levels) * shock
        total += returns
        variance = garch.next_variance(variance, returns)
        news = zip(DECAYS, levels, signals(returns), strict=True)
        levels = [decay * level + (1 - decay) * signal for decay, level, signal in news]
    return total
