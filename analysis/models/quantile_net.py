"""A network of quantiles that learns the correction to a volatility model."""

from collections.abc import Sequence

from riskbrief.analysis.fits import Fitted, Period
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.market import Market
from riskbrief.analysis.models.protocol import Refit
from riskbrief.analysis.network import monotone
from riskbrief.analysis.network.walk import forecast_with

LABEL = monotone.LABEL
DESCRIPTION = (
    "A neural network that learns, by pinball loss, a correction to a weighted mean of recent absolute returns."
)
REFIT: Refit = "year"


def forecast(market: Market, periods: Sequence[Period], *, seed: int, fitter: Fitter) -> list[Fitted]:
    return forecast_with(monotone, market, periods, seed=seed, fitter=fitter)
