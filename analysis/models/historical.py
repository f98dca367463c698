"""Historical simulation: the last 250 returns, equally weighted."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from analysis.market import Market
from analysis.models import ewma
from analysis.models.protocol import Fitted, Period, Refit
from analysis.volatility.distributions import Either, Empirical, Scaled
from analysis.workshop import Workshop

LABEL = "Historical"
REFIT: Refit = "month"
DAYS = 250


def forecast(market: Market, periods: Sequence[Period], *, seed: int, workshop: Workshop) -> list[Fitted]:
    return [_fitted(market, period) for period in periods]


def _fitted(market: Market, period: Period) -> Fitted:
    sample = Empirical(np.sort(sliding_window_view(market.returns[period.start + 1 - DAYS : period.stop], DAYS)))
    has_tail = sample.has_tail()
    distribution = Scaled(sample, np.ones(len(has_tail)))
    if has_tail.all():
        return Fitted(distribution)
    failure = "the worst returns were all equal, which leaves no tail; EWMA was used on those days"
    return Fitted(Either(has_tail, distribution, ewma.distribution(market, period)), failure=failure)
