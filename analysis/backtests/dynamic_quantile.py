"""Engle and Manganelli's dynamic quantile test: can hits be foreseen from the VaR itself, or from the last few days?

With h = I - a and X a constant, four lags of h and the quantile, the statistic is h'X (X'X)^-1 X'h / (a (1 - a)). All
the cross products follow from the days of the hits alone, so thousands of histories are tested at once.
"""

from itertools import combinations_with_replacement

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from riskbrief.analysis.arrays import Flags, Floats, Ints
from riskbrief.analysis.backtests.simulation import Histories, HitDays
from riskbrief.analysis.backtests.verdict import Verdict, simulated_p_value

LAGS = 4
# The columns of the cross products: a constant, the VaR, and the hits from LAGS days ago up to the day itself.
CONSTANT, VAR, TODAY = 0, 1, LAGS + 2


class DynamicQuantile:
    """The test on one set of histories. What does not depend on the VaR is worked out once, for all models."""

    def __init__(self, histories: Histories, level: float) -> None:
        self.histories, self.level = histories, level
        self._products = _hit_products(histories)

    def statistics(self, var: Floats) -> tuple[Floats, Ints]:
        """Each history's statistic, and the rank of its X."""
        products = self._products.copy()
        regressor = _standardised(var[LAGS:])
        products[VAR, VAR] = regressor @ regressor
        # A hit on day t meets the VaR of the days from t to t + LAGS.
        ahead = sliding_window_view(np.pad(regressor, LAGS), LAGS + 1)
        products[VAR, TODAY:VAR:-1] = self.histories.sum_over_hits(ahead).T
        # Lags of I span the same space as lags of h, so only the last column needs the level taken off.
        products[:TODAY, TODAY] -= self.level * products[CONSTANT, :TODAY]
        explained, rank = _explained(products)
        return explained / (self.level * (1 - self.level)), rank

    def test(self, hits: Flags, var: Floats) -> Verdict:
        """The p-value is the share of this object's histories that look worse, with the VaR held as it was."""
        statistic, rank = DynamicQuantile(Histories.of(hits), self.level).statistics(var)
        observed = float(statistic[0])
        return Verdict(observed, simulated_p_value(observed, self.statistics(var)[0]), int(rank[0]))


def _standardised(values: Floats) -> Floats:
    return (values - values.mean()) / values.std() if np.ptp(values) > 1e-12 else np.zeros_like(values)


def _hit_products(histories: Histories) -> Floats:
    """The upper triangle of the cross products, but for the VaR's row; the last axis runs over the histories."""
    days, hit_days = histories.days, histories.hit_days
    products = np.zeros((TODAY + 1, TODAY + 1, hit_days.shape[1]))
    products[CONSTANT, CONSTANT] = days - LAGS
    counted = [(hit_days >= LAGS - lag) & (hit_days < days - lag) for lag in range(LAGS + 1)]
    follows = _follows_a_hit(hit_days)
    for near, far in combinations_with_replacement(range(LAGS + 1), 2):
        products[TODAY - far, TODAY - near] = (counted[near] & follows[far - near]).sum(axis=0, dtype=np.int32)
    for column in range(VAR + 1, TODAY + 1):
        products[CONSTANT, column] = products[column, column]
    return products


def _follows_a_hit(hit_days: HitDays) -> Flags:
    """For each distance from 0 to LAGS, whether there was a hit that many days before each hit."""
    follows = np.zeros((LAGS + 1, *hit_days.shape), dtype=bool)
    follows[0] = True
    for back in range(1, LAGS + 1):
        gap = hit_days[back:] - hit_days[:-back]
        for distance in range(back, LAGS + 1):
            follows[distance, back:] |= gap == distance
    return follows


def _explained(products: Floats) -> tuple[Floats, Ints]:
    """The sum of squares of the last column that the others explain, by elimination; a redundant column is skipped."""
    explained, rank = np.zeros(products.shape[-1]), np.zeros(products.shape[-1], dtype=np.int64)
    for column in range(TODAY):
        row = products[column]
        informative = row[column] > 1e-7
        weights = row * (informative / np.where(informative, row[column], 1))
        explained += weights[TODAY] * row[TODAY]
        rank += informative
        for later in range(column + 1, TODAY):
            products[later, later:] -= weights[later] * row[later:]
    return explained, rank
