from dataclasses import replace
from datetime import date

import numpy as np
import pytest
import statsmodels.api as sm

from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.market import Market, market_of
from riskbrief.analysis.settings import StudySettings
from riskbrief.analysis.study.rows import daily_inputs
from riskbrief.analysis.walk_forward import periods_of, walk_forward
from tests.support.markets import invented_prices

MARKET = market_of(invented_prices(1100))


def walk(market, threshold=-0.01):
    return walk_forward(market, date(2024, 7, 1), StudySettings(loss_threshold=threshold), Fitter(), names=())


def test_each_month_agrees_with_statsmodels_on_its_own_window():
    inputs, expected = sm.add_constant(daily_inputs(MARKET.returns), has_constant="add"), []
    for period in periods_of(MARKET.dates, "month"):
        rows = np.arange(period.fit_window.start + 20, period.fit_at)
        expected.extend(
            sm.Logit(MARKET.returns[rows + 1] < -0.01, inputs[rows]).fit(disp=0).predict(inputs[period.days])
        )
    forecasts = walk(MARKET)
    np.testing.assert_allclose(forecasts.logistic_p_loss, expected, rtol=1e-6)
    assert not forecasts.logistic_failures


def test_later_prices_and_a_moved_window_change_nothing():
    chances, day = walk(MARKET).logistic_p_loss, periods_of(MARKET.dates, "month")[2].fit_at
    changed = replace(MARKET, returns=np.where(np.arange(1099) > day, -0.03, MARKET.returns))
    np.testing.assert_array_equal(walk(changed).logistic_p_loss[: day - 998], chances[: day - 998])
    moved = Market(MARKET.dates[9:], MARKET.returns[9:])
    np.testing.assert_array_equal(walk(moved).logistic_p_loss[-60:], chances[-60:])


def test_without_any_large_loss_the_regression_is_left_out():
    forecasts = walk(MARKET, threshold=-0.4)
    assert forecasts.logistic_p_loss is None
    assert set(forecasts.logistic_failures.values()) == {
        "the fit window held no large loss; the regression was left out"
    }


def test_a_separated_month_takes_the_base_rate():
    returns = MARKET.returns.copy()
    returns[500:502] = 0.3, -0.3  # the only large loss follows the only large gain
    returns[[1030, 1045]] = -0.3
    forecasts = walk(replace(MARKET, returns=returns), threshold=-0.2)
    period, failure = next(iter(forecasts.logistic_failures.items()))
    days = period.stop - period.start
    assert failure == "the inputs separate the large losses from the other days; the trailing base rate was used"
    assert forecasts.logistic_p_loss[:days] == pytest.approx([0.001] * days)
    assert forecasts.logistic_p_loss[-1] != forecasts.base_rate[-1]
