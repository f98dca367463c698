"""Acerbi and Szekely's Z2 test of expected shortfall: zero for a correct model, negative where risk is understated."""

import numpy as np

from riskbrief.analysis.arrays import Floats
from riskbrief.analysis.backtests.simulation import Histories
from riskbrief.analysis.backtests.verdict import Verdict, simulated_p_value
from riskbrief.analysis.scored import hits


def z2(realized: Floats, var: Floats, es: Floats, level: float) -> float:
    """1 - sum(I y / e) / (N a), with the tail mean e = -ES."""
    return float(1 + (hits(realized, var) * realized / es).mean() / level)


class Shortfall:
    """The one-sided test. A simulated loss beyond the VaR is exponential, with the mean that the day's ES states.

    So it needs nothing of a model but the two numbers under test.
    """

    def __init__(self, histories: Histories, level: float, seed: int) -> None:
        self.histories, self.level = histories, level
        self._excess = np.random.default_rng([seed, 1]).standard_exponential(histories.hit_days.shape)

    def simulate(self, var: Floats, es: Floats) -> Floats:
        days = self.histories.hit_days
        floor, spread = np.append(var / es, 0), np.append(1 - var / es, 0)
        losses = floor.take(days) + spread.take(days) * self._excess
        return np.asarray(1 - losses.sum(axis=0) / (len(var) * self.level))

    def test(self, realized: Floats, var: Floats, es: Floats) -> Verdict:
        """Undefined unless the ES is a loss on every day."""
        if not (es > 0).all():
            return Verdict(np.nan, np.nan)
        statistic = z2(realized, var, es, self.level)
        return Verdict(statistic, simulated_p_value(-statistic, -self.simulate(var, es)))
