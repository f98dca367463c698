"""The shipped network. What holds for every model at one day is in models/test_every_model.py."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import stdtrit

from riskbrief.analysis.backtests.scores import pinball
from riskbrief.analysis.fits import Period
from riskbrief.analysis.market import market_of
from riskbrief.analysis.measures import HORIZONS
from riskbrief.analysis.pooled.history import History
from riskbrief.analysis.pooled.network import OUTPUTS, curves_of
from riskbrief.analysis.pooled.predict import FIRST_DAY, at_last_close, over_periods
from riskbrief.analysis.ranges import day_ranges
from riskbrief.analysis.volatility.curves import LEVELS, crosses, position
from tests.support.markets import invented_market, invented_ranges

PRICES, IMPLIED = invented_market(4001)
MARKET = market_of(PRICES, IMPLIED, invented_ranges(PRICES))
FULL = History(MARKET.returns, MARKET.ranges, MARKET.implied)
CLOSES = History(MARKET.returns)
PERIODS = [Period(FIRST_DAY, FIRST_DAY, 1000), *(Period(day, day, day + 100) for day in range(1000, 4000, 100))]


def var_99(history, days=1):
    return -over_periods(history, PERIODS).curves(days).values[:, position(0.01)]


def loss(history):
    curves, outcomes = over_periods(history, PERIODS).curves().values[:-1], history.returns[FIRST_DAY + 1 :]
    return sum(pinball(outcomes, -curves[:, position(level)], level).mean() for level in (0.01, 0.025, 0.05))


def test_no_outputs_can_make_quantiles_cross():
    assert not crosses(curves_of(3 * np.random.default_rng(0).standard_normal((500, OUTPUTS)))).any()
    np.testing.assert_allclose(curves_of(np.zeros((1, OUTPUTS)))[0], 1.05 * stdtrit(5, LEVELS), atol=1e-12)


@pytest.mark.parametrize("days", HORIZONS)
def test_a_day_alone_gives_the_same_bits_as_among_all_and_sees_no_later_day(days):
    whole = over_periods(FULL, PERIODS).curves(days).values
    for fit_at, day in ((FIRST_DAY, 400), (2500, 2537), (3900, 3900)):
        alone = over_periods(FULL.take(slice(day + 1)), [Period(fit_at, day, day + 1)]).curves(days).values
        np.testing.assert_array_equal(alone[0], whole[day - FIRST_DAY])


@pytest.mark.parametrize("days", HORIZONS)
def test_the_units_of_returns_and_of_implied_volatility_cancel(days):
    scaled = History(3 * FULL.returns, 3 * FULL.ranges, FULL.implied / 100)
    np.testing.assert_allclose(var_99(scaled, days), 3 * var_99(FULL, days), rtol=1e-8)


def test_many_series_at_once_give_the_bits_of_each_alone():
    rows = np.array([MARKET.returns[start : start + 1010] for start in range(0, 3000, 100)])
    together = at_last_close(rows).curves(10).values
    for index in (0, 29):
        alone = over_periods(History(rows[index]), [Period(999, 1009, 1010)]).curves(10).values
        np.testing.assert_array_equal(together[index], alone[0])


@pytest.mark.parametrize("history", [CLOSES, CLOSES.mirrored()])
def test_a_market_that_it_never_saw_is_exceeded_about_as_often_as_promised(history):
    assert 0.005 < (history.returns[FIRST_DAY + 1 :] < -var_99(history)[:-1]).mean() < 0.015


def test_risk_grows_with_the_horizon_and_the_tail_s_shape_varies():
    assert (np.diff([var_99(FULL, days) for days in HORIZONS], axis=0) > 0).all()
    curves = over_periods(CLOSES, PERIODS).curves()
    assert np.ptp(curves.tail_mean(0.025) / curves.values[:, position(0.01)]) > 0.02
    with pytest.raises(ValueError, match="1 to 20 days ahead, not 21"):
        var_99(FULL, 21)


def test_the_right_implied_volatility_earns_weight_and_the_wrong_one_does_no_harm():
    right = replace(CLOSES, implied=MARKET.implied)
    wrong = replace(CLOSES, implied=market_of(*invented_market(4001, seed=7)).implied)
    earned, unearned = (over_periods(each, PERIODS).implied_weight[1000:].mean() for each in (right, wrong))
    assert earned > 2 * unearned
    assert loss(wrong) < 1.003 * loss(CLOSES)


def test_a_day_without_implied_volatility_gets_the_forecast_without_it():
    missing = np.arange(4000) % 50 == 0
    gappy = var_99(replace(CLOSES, implied=np.where(missing, np.nan, MARKET.implied)))
    same = gappy == var_99(CLOSES)
    assert same[missing[FIRST_DAY:]].all()
    assert not same[~missing[FIRST_DAY:]].all()


def test_rows_without_a_real_range_give_the_forecast_from_closes():
    closes = np.array(PRICES.closes)
    before = np.append(closes[0], closes[:-1])
    for opens, highs, lows in ((closes,) * 3, (before, np.maximum(before, closes), np.minimum(before, closes))):
        ranges = day_ranges(opens, highs, lows, closes)
        assert np.isnan(ranges).all()
        np.testing.assert_allclose(var_99(replace(CLOSES, ranges=ranges)), var_99(CLOSES), rtol=1e-12)


def test_ranges_that_stop_leave_the_risk_near_that_from_closes_and_a_wide_one_raises_it():
    stopped = var_99(replace(CLOSES, ranges=np.where(np.arange(4000) < 3000, MARKET.ranges, np.nan)))
    assert (stopped / var_99(CLOSES))[3030 - FIRST_DAY :].min() > 0.97
    wide = np.append(MARKET.ranges[:-1], 5 * np.nanmean(MARKET.ranges))
    assert var_99(replace(FULL, ranges=wide))[-1] > 1.1 * var_99(FULL)[-1]


def test_a_range_estimates_the_volatility_of_a_random_walk_with_overnight_gaps():
    steps = np.random.default_rng(0).standard_normal((2000, 1000)) * np.append(0.006, np.full(999, 0.008 / 999**0.5))
    path = np.exp(steps.cumsum()).reshape(steps.shape)
    ranges = day_ranges(path[:, 0], path.max(axis=1), path.min(axis=1), path[:, -1])
    assert np.sqrt(np.nanmean(ranges**2)) == pytest.approx(0.01, rel=0.04)


def test_a_close_outside_its_range_or_a_missing_price_is_no_range():
    opens, closes = np.array([100, 100, 100, np.nan, 0]), np.array([100.0, 101, 103, 101, 101])
    assert np.isnan(day_ranges(opens, np.full(5, 102.0), np.full(5, 99.0), closes)).tolist() == [False, *[True] * 3]
