import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from riskbrief.analysis.backtests.scores import pinball
from riskbrief.analysis.fits import Period
from riskbrief.analysis.market import market_of
from riskbrief.analysis.models import blend_t
from riskbrief.analysis.volatility.filters import backcast
from riskbrief.analysis.volatility.garch import Garch, fit_garch
from tests.support.forecasts import measures, run
from tests.support.markets import invented_market

MARKET = market_of(*invented_market(1021))
CLOSES_ONLY = replace(MARKET, implied=None)
PERIOD = Period(999, 999, 1020)
GARCH = Garch.of(fit_garch(MARKET.returns[:1000], True))


def forecasts(market):
    return measures(run("blend_t", market, [PERIOD]))


def without(days):
    implied = MARKET.implied.copy()
    implied[days] = np.nan
    return replace(MARKET, implied=implied)


def plain_scales(returns):
    """The formula of docs/methods/forecasts.md, day by day."""
    size = travel = backcast(np.abs(returns))
    fall, drift, scales = backcast(np.maximum(-returns, 0)), backcast(returns), []
    for volatility, move in zip(GARCH.volatility(returns), [*returns, 0], strict=True):
        scales.append((0.3 * volatility + 0.3 * size + 0.6 * fall) * math.exp(0.45 * drift / travel))
        size, fall = 0.98 * size + 0.02 * abs(move), 0.85 * fall + 0.15 * max(-move, 0)
        drift, travel = 0.99 * drift + 0.01 * move, 0.99 * travel + 0.01 * abs(move)
    return np.array(scales)


def plain_var_99(residuals, scales, nu, prior):
    t = stats.t(nu, scale=math.sqrt(1 - 2 / nu))
    wing = np.quantile(residuals, np.linspace(0.01, 0.05, 40001), method="inverted_cdf").mean()
    observed = wing / t.expect(lb=t.ppf(0.01), ub=t.ppf(0.05), conditional=True)
    return -np.average([observed, prior], weights=[len(residuals), 1000]) * scales * t.ppf(0.01)


def test_the_closes_only_model_is_the_documented_formula():
    scales = plain_scales(MARKET.returns)
    expected = plain_var_99(MARKET.returns[:1000] / scales[:1000], scales[1000:], 6, 1.31)
    np.testing.assert_allclose(forecasts(CLOSES_ONLY)[:, 0], expected, rtol=1e-4)


def test_the_model_with_implied_volatility_is_the_documented_formula():
    level, scales = np.log(MARKET.implied), plain_scales(MARKET.returns)
    gap = level - np.log(scales[:-1])
    recent = [np.average(level[: day + 1], weights=0.95 ** np.arange(day, -1, -1)) for day in range(len(level))]
    factor = np.exp(0.6 * (gap - gap[:1000].mean()) + 0.5 * (level - recent))
    expected = plain_var_99((MARKET.returns / scales[:-1] / factor)[:1000], (scales[1:] * factor)[999:], 7, 1.35)
    np.testing.assert_allclose(forecasts(MARKET)[:, 0], expected, rtol=1e-4)


def test_a_day_without_an_implied_value_gets_the_closes_only_forecast():
    market = without([5, 500, 1004, 1019])
    used = blend_t.uses_implied(market, PERIOD)
    assert np.flatnonzero(~used).tolist() == [5, 20]
    np.testing.assert_array_equal((forecasts(market) == forecasts(CLOSES_ONLY)).all(axis=1), ~used)


def test_too_few_implied_values_in_the_fit_window_are_not_used():
    market = without(slice(1001 - blend_t.FEWEST_IMPLIED))
    assert not blend_t.uses_implied(market, PERIOD).any()
    assert not blend_t.uses_implied(CLOSES_ONLY, PERIOD).any()
    np.testing.assert_array_equal(forecasts(market), forecasts(CLOSES_ONLY))


def test_a_short_implied_history_gives_nearly_the_same_forecast():
    market = without(slice(1000 - blend_t.FEWEST_IMPLIED))
    assert blend_t.uses_implied(market, PERIOD).all()
    np.testing.assert_allclose(forecasts(market)[:, :4], forecasts(MARKET)[:, :4], rtol=0.15)


def test_the_units_of_implied_volatility_do_not_matter():
    gappy = without(slice(0, 900, 3))
    np.testing.assert_allclose(forecasts(replace(gappy, implied=gappy.implied / 1587)), forecasts(gappy), rtol=1e-9)


def test_it_is_calibrated_and_beats_historical_simulation_on_an_invented_market():
    market = market_of(*invented_market(4000, seed=5))
    realized = market.returns[1000:]
    own, historical = (run(name, market).numbers["var_95"][:-1] for name in ("blend_t", "historical"))
    assert (realized < -own).mean() == pytest.approx(0.05, abs=0.01)
    assert pinball(realized, own, 0.05).mean() < 0.97 * pinball(realized, historical, 0.05).mean()
