"""Markets and results that the study's tests share. Each is computed once."""

from functools import cache

import numpy as np

from riskbrief.analysis.inputs import Prices
from riskbrief.analysis.market import market_of
from riskbrief.analysis.settings import Settings, StudySettings
from riskbrief.analysis.study.rows import rows_of
from tests.support.documents import results_of
from tests.support.markets import inputs_of, invented_prices, real_prices, weekdays


def prices_from(returns):
    closes = 100 * np.exp(np.cumsum([0, *returns]))
    return Prices(weekdays(len(closes)), tuple(closes.tolist()))


def rows_from(prices, threshold=-0.01):
    market = market_of(prices)
    return rows_of(market.dates, market.returns, threshold)


def study_of(prices, **settings):
    return results_of(inputs_of(prices, settings=Settings(study=StudySettings(**settings))), "study")


@cache
def reference_study():
    return study_of(real_prices())


@cache
def invented_study():
    """Three years."""
    return study_of(invented_prices(756))


@cache
def unfitted_study():
    """Every gain is followed by a large loss, and every loss by a gain, so no regression can be fitted."""
    sizes = np.random.default_rng(0).uniform(0.02, 0.03, 400)
    return study_of(prices_from(sizes * (-1) ** np.arange(400)), neighbours=(5, 300, 900))
