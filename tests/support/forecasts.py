"""Run one model on its own."""

import numpy as np

from analysis.market import Market, as_dates
from analysis.settings import StudySettings
from analysis.walk_forward import model_named, periods_of, run_model
from report.building.workshop import CachingWorkshop
from tests.support.markets import weekdays

WORKSHOP = CachingWorkshop(cache=None)


def market_with(returns, implied=None):
    return Market(as_dates(weekdays(len(returns))), np.asarray(returns, dtype=float), implied)


def run(name, market, periods=None, workshop=WORKSHOP):
    model = model_named(name)
    return run_model(model, market, periods or periods_of(market.dates, model.REFIT), StudySettings(), workshop)


def measures(forecast):
    """One row per day: VaR at 99%, 97.5% and 95%, ES, and the chance of a large loss."""
    return np.column_stack([*forecast.var.values(), forecast.es_975, forecast.p_loss])
