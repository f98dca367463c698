"""A network of quantiles that learns the correction to a volatility model."""

from collections.abc import Sequence

from analysis.market import Market
from analysis.models.protocol import Fitted, Period, Refit
from analysis.network import monotone
from analysis.network.walk import forecast_with
from analysis.workshop import Workshop

LABEL = monotone.LABEL
DESCRIPTION = (
    "A neural network that learns, by pinball loss, a correction to a weighted mean of recent absolute returns."
)
REFIT: Refit = "year"


def forecast(market: Market, periods: Sequence[Period], *, seed: int, workshop: Workshop) -> list[Fitted]:
    return forecast_with(monotone, market, periods, seed=seed, workshop=workshop)
