"""Invented panels, and the network chapter computed once for all the tests that read it."""

from datetime import date
from functools import cache

import numpy as np

from riskbrief.analysis.context import Context
from riskbrief.analysis.inputs import Panel, Source
from tests.support.documents import results_of
from tests.support.forecasts import FITTER
from tests.support.markets import inputs_of, invented_prices


def invented_panel(assets=3, days=1100, last=date(2024, 6, 28)):
    markets = [invented_prices(days, seed=10 + asset, last=last) for asset in range(assets)]
    return Panel(markets[0].dates, {f"A{asset}": prices.closes for asset, prices in enumerate(markets)})


def closes_of(returns):
    return tuple((100 * np.exp(np.cumsum([0, *returns]))).tolist())


@cache
def own_context():
    return Context(inputs_of(invented_prices(1300)), FITTER)


@cache
def panel_context():
    source = Source(kind="file", name="panel.csv")
    return Context(inputs_of(invented_prices(1300), panel=invented_panel(), panel_source=source), FITTER)


@cache
def shortest_context():
    return Context(inputs_of(invented_prices(301)), FITTER)


@cache
def network_results(context):
    return results_of(context(), "network")
