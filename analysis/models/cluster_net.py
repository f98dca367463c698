"""The published recipe for a network of quantiles. Where its quantiles cross, they are sorted."""

from collections.abc import Sequence

from analysis.market import Market
from analysis.models.protocol import Fitted, Period, Refit
from analysis.network import recipe
from analysis.network.walk import forecast_with
from analysis.workshop import Workshop

LABEL = recipe.LABEL
DESCRIPTION = (
    "A neural network that learns the quantiles of the returns that followed ten clusters of five-day patterns."
)
REFIT: Refit = "year"


def forecast(market: Market, periods: Sequence[Period], *, seed: int, workshop: Workshop) -> list[Fitted]:
    return forecast_with(recipe, market, periods, seed=seed, workshop=workshop)
