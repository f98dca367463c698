"""Run one model on its own."""

import numpy as np

from riskbrief.analysis.market import Market, as_dates
from riskbrief.analysis.settings import StudySettings
from riskbrief.analysis.walk_forward import model_named, periods_of, run_model
from riskbrief.report.building.fitter import CachingFitter
from tests.support.markets import weekdays

FITTER = CachingFitter(cache=None)


def market_with(returns, implied=None):
    return Market(as_dates(weekdays(len(returns))), np.asarray(returns, dtype=float), implied)


def run(name, market, periods=None, fitter=FITTER):
    model = model_named(name)
    return run_model(model, market, periods or periods_of(market.dates, model.REFIT), StudySettings(), fitter)


def measures(forecast):
    """One row per day: VaR at 99%, 97.5% and 95%, ES, and the chance of a large loss."""
    return np.column_stack(list(forecast.numbers.values()))
