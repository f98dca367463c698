"""Historical simulation: the last 250 returns, equally weighted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from analysis.arrays import Floats
from analysis.market import Market
from analysis.models import ewma
from analysis.models.protocol import Fitted, Period, Refit
from analysis.volatility.distributions import Either, Empirical
from analysis.workshop import Workshop

LABEL = "Historical"
DESCRIPTION = "Historical simulation: the last 250 returns, equally weighted. Nothing is fitted."
REFIT: Refit = "month"
DAYS = 250


def forecast(market: Market, periods: Sequence[Period], *, seed: int, workshop: Workshop) -> list[Fitted]:
    return [_fitted(market, period) for period in periods]


@dataclass(frozen=True)
class _Trailing:
    """Sorted anew each time it is asked: on a century of days, the sorted samples would fill 50 MB."""

    returns: Floats

    def sample(self) -> Empirical:
        return Empirical(np.sort(sliding_window_view(self.returns, DAYS)))

    def quantiles(self, levels: Floats) -> Floats:
        return self.sample().quantiles(levels)

    def tail_mean(self, level: float) -> Floats:
        return self.sample().tail_mean(level)

    def probability_below(self, threshold: float) -> Floats:
        return self.sample().probability_below(np.array([threshold]))


def _fitted(market: Market, period: Period) -> Fitted:
    distribution = _Trailing(market.returns[period.start + 1 - DAYS : period.stop])
    has_tail = distribution.sample().has_tail()
    if has_tail.all():
        return Fitted(distribution)
    failure = "the worst returns were all equal, which leaves no tail; EWMA was used on those days"
    return Fitted(Either(has_tail, distribution, ewma.distribution(market, period)), failure=failure)
