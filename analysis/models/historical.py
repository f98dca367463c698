"""Historical simulation: the last 250 returns, equally weighted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from riskbrief.analysis.arrays import Floats
from riskbrief.analysis.fits import Fitted, Period
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.market import Market
from riskbrief.analysis.models import ewma
from riskbrief.analysis.models.protocol import Refit
from riskbrief.analysis.volatility.distributions import Either, Empirical

LABEL = "Historical"
DESCRIPTION = "Historical simulation: the last 250 returns, equally weighted. Nothing is fitted."
REFIT: Refit = "month"
DAYS = 250


def forecast(market: Market, periods: Sequence[Period], *, seed: int, fitter: Fitter) -> list[Fitted]:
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
