"""RiskMetrics: an exponentially weighted variance, a zero mean and normal errors. Nothing is fitted."""

from collections.abc import Sequence

import numpy as np

from riskbrief.analysis.fits import Fitted, Period
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.market import Market
from riskbrief.analysis.models.protocol import Refit
from riskbrief.analysis.volatility.distributions import Normal, Scaled
from riskbrief.analysis.volatility.filters import LEAST_VOLATILITY, RISKMETRICS_DECAY, smoothed

LABEL = "EWMA"
DESCRIPTION = (
    "An exponentially weighted moving average of squared returns, with a decay of 0.94 and a normal curve, as in "
    "RiskMetrics. Nothing is fitted."
)
REFIT: Refit = "month"


def forecast(market: Market, periods: Sequence[Period], *, seed: int, fitter: Fitter) -> list[Fitted]:
    return [Fitted(distribution(market, period)) for period in periods]


def distribution(market: Market, period: Period) -> Scaled:
    variance = smoothed(market.returns[period.fit_window.start : period.stop] ** 2, RISKMETRICS_DECAY)
    return Scaled(Normal(), np.maximum(np.sqrt(variance[period.start - period.stop :]), LEAST_VOLATILITY))
