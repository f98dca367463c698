"""The published recipe for a network of quantiles. Where its quantiles cross, they are sorted."""

from collections.abc import Sequence

from riskbrief.analysis.fits import Fitted, Period
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.market import Market
from riskbrief.analysis.models.protocol import Refit
from riskbrief.analysis.network import recipe
from riskbrief.analysis.network.walk import forecast_with

LABEL = recipe.LABEL
DESCRIPTION = (
    "A neural network that learns the quantiles of the returns that followed ten clusters of five-day patterns."
)
REFIT: Refit = "year"


def forecast(market: Market, periods: Sequence[Period], *, seed: int, fitter: Fitter) -> list[Fitted]:
    return forecast_with(recipe, market, periods, seed=seed, fitter=fitter)
