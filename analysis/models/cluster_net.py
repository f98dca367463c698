"""The Cluster network, trained each year on the series' own fit window."""

from collections.abc import Sequence

from analysis.market import Market
from analysis.models.protocol import Fitted, Period, Refit
from analysis.network import recipe
from analysis.network.walk import forecast_with
from analysis.workshop import Workshop

LABEL = "Cluster network"
REFIT: Refit = "year"


def forecast(market: Market, periods: Sequence[Period], *, seed: int, workshop: Workshop) -> list[Fitted]:
    return forecast_with(recipe, 1, market, periods, seed, workshop, LABEL)
