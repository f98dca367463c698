"""What must hold for every model, the networks included."""

from dataclasses import replace

import numpy as np
import pytest

from riskbrief.analysis.fits import FIT_DAYS, Period
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.inputs import Prices
from riskbrief.analysis.market import Market, market_of
from riskbrief.analysis.models import MODELS
from tests.support.forecasts import market_with, measures, run
from tests.support.markets import invented_market, invented_ranges, real_prices

pytestmark = pytest.mark.parametrize("name", MODELS[1:])

# Forecasts from November to June, so that a yearly model refits once.
PRICES, IMPLIED = invented_market(1160)
RANGES = invented_ranges(PRICES)
MARKET = market_of(PRICES, IMPLIED, RANGES)
FIRST = FIT_DAYS - 1


def part(market, days):
    return Market(market.dates[days], market.returns[days], market.implied[days], market.ranges[days])


def assert_sound(name, forecast):
    var_99, var_975, var_95, es_975, p_loss = measures(forecast).T
    assert np.isfinite(measures(forecast)).all()
    assert (es_975 > var_975).all()
    assert ((p_loss >= 0) & (p_loss <= 1)).all()
    assert ((var_99 >= var_975) & (var_975 >= var_95)).all()


def refit_day(name):
    return run(name, MARKET).periods[-1].fit_at


@pytest.mark.parametrize("days_after_refit", [0, 7])
def test_later_prices_ranges_and_implied_values_change_no_forecast(name, days_after_refit):
    day = refit_day(name) + days_after_refit
    later = np.arange(len(MARKET.dates)) > day
    changed = replace(
        MARKET,
        returns=np.where(later, -3 * MARKET.returns - 0.01, MARKET.returns),
        implied=np.where(later, 2 * MARKET.implied, MARKET.implied),
        ranges=np.where(later, 3 * MARKET.ranges, MARKET.ranges),
    )
    before, after = measures(run(name, MARKET)), measures(run(name, changed))
    np.testing.assert_array_equal(after[: day + 1 - FIRST], before[: day + 1 - FIRST])
    assert (after[-1] != before[-1]).any()


def test_a_forecast_is_the_same_on_its_day_as_in_a_later_edition(name):
    then = measures(run(name, part(MARKET, slice(-9))))
    np.testing.assert_allclose(then, measures(run(name, MARKET))[:-9], rtol=1e-12)


def test_no_forecast_changes_after_the_first_refit_when_the_window_moves_on(name):
    moved = run(name, part(MARKET, slice(9, None)))
    days = moved.periods[-1].stop - moved.periods[1].start
    assert days > 100
    np.testing.assert_array_equal(measures(moved)[-days:], measures(run(name, MARKET))[-days:])


def test_multiplying_prices_by_a_constant_changes_nothing(name):
    scaled = market_of(Prices(PRICES.dates, tuple(close * 0.0137 for close in PRICES.closes)), IMPLIED, RANGES)
    np.testing.assert_allclose(measures(run(name, scaled)), measures(run(name, MARKET)), rtol=1e-8)


def test_a_period_needs_no_other_period_and_no_cache(name):
    whole = run(name, MARKET)
    alone = measures(run(name, MARKET, whole.periods[-1:], Fitter()))
    np.testing.assert_array_equal(alone, measures(whole)[-len(alone) :])


def test_a_fit_can_serve_days_that_begin_later(name):
    day, stop = run(name, MARKET).periods[0].fit_at, len(MARKET.dates)
    late, whole = (measures(run(name, MARKET, [Period(day, start, stop)])) for start in (stop - 2, day))
    np.testing.assert_allclose(late, whole[-2:], rtol=1e-12)


def test_es_is_beyond_var(name):
    assert_sound(name, run(name, MARKET))


def test_the_shortest_history_is_enough(name):
    forecast = run(name, part(MARKET, slice(300)))
    assert len(forecast.numbers["es_975"]) == 2
    assert_sound(name, forecast)


DAYS = np.arange(1010)
USUAL = MARKET.returns[: len(DAYS)]
HARD = {
    "flat": 0 * USUAL,
    "steady growth": 0 * USUAL + 1e-4,
    "alternating": 0.01 * (-1.0) ** DAYS,
    "suspended": np.where(DAYS < 700, USUAL, 0),
    "wakes up": np.where(DAYS > 1003, USUAL, 0),
    "trades weekly": np.where(DAYS % 5 == 0, USUAL, 0),
    "crashes": np.where(DAYS % 335 == 0, -2.0, USUAL),
}


@pytest.mark.parametrize("kind", HARD)
def test_forecasts_are_sound_on_hard_series(name, kind):
    assert_sound(name, run(name, market_with(HARD[kind], MARKET.implied[: len(DAYS)])))


@pytest.mark.parametrize("file", ["fred/NIKKEI225.csv", "fred/CBBTCUSD.csv"])
def test_forecasts_are_sound_in_the_early_years_of_wild_markets(name, file):
    prices = real_prices(file)
    assert_sound(name, run(name, market_of(Prices(prices.dates[:1200], prices.closes[:1200]))))
