import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from riskbrief.analysis.backtests.scores import pinball
from riskbrief.analysis.fits import Period
from riskbrief.analysis.market import market_of
from riskbrief.analysis.models import headline
from riskbrief.analysis.volatility import paths
from riskbrief.analysis.volatility.blend import from_closes, running_means
from riskbrief.analysis.volatility.filters import backcast
from riskbrief.analysis.volatility.garch import Garch, fit_garch
from tests.support.forecasts import FITTER, measures, run
from tests.support.markets import invented_market

MARKET = market_of(*invented_market(1021))
CLOSES_ONLY = replace(MARKET, implied=None)
PERIOD = Period(999, 999, 1020)
GARCH = Garch.of(fit_garch(MARKET.returns[:1000], True))


def forecasts(market):
    return measures(run("headline", market, [PERIOD]))


def without(days):
    implied = MARKET.implied.copy()
    implied[days] = np.nan
    return replace(MARKET, implied=implied)


def ten_day(market, period=PERIOD, seed=0):
    return tuple(headline.ten_day(market, period, seed=seed, fitter=FITTER).values())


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
    used = headline.uses_implied(market, PERIOD)
    assert np.flatnonzero(~used).tolist() == [5, 20]
    np.testing.assert_array_equal((forecasts(market) == forecasts(CLOSES_ONLY)).all(axis=1), ~used)


def test_too_few_implied_values_in_the_fit_window_are_not_used():
    market = without(slice(1001 - headline.FEWEST_IMPLIED))
    assert not headline.uses_implied(market, PERIOD).any()
    assert not headline.uses_implied(CLOSES_ONLY, PERIOD).any()
    np.testing.assert_array_equal(forecasts(market), forecasts(CLOSES_ONLY))


def test_a_short_implied_history_gives_nearly_the_same_forecast():
    market = without(slice(1000 - headline.FEWEST_IMPLIED))
    assert headline.uses_implied(market, PERIOD).all()
    np.testing.assert_allclose(forecasts(market)[:, :4], forecasts(MARKET)[:, :4], rtol=0.15)


def test_the_units_of_implied_volatility_do_not_matter():
    gappy = without(slice(0, 900, 3))
    np.testing.assert_allclose(forecasts(replace(gappy, implied=gappy.implied / 1587)), forecasts(gappy), rtol=1e-9)


def test_it_is_calibrated_and_beats_historical_simulation_on_an_invented_market():
    market = market_of(*invented_market(4000, seed=5))
    realized = market.returns[1000:]
    own, historical = (run(name, market).numbers["var_95"][:-1] for name in ("headline", "historical"))
    assert (realized < -own).mean() == pytest.approx(0.05, abs=0.01)
    assert pinball(realized, own, 0.05).mean() < 0.97 * pinball(realized, historical, 0.05).mean()


def test_each_simulated_path_is_what_the_filters_give_on_that_history():
    shocks = 1.3 * paths.t_shocks(6, 10, seed=0)[:, :5]
    today = GARCH.volatility(MARKET.returns)[-1], [mean[-1] for mean in running_means(MARKET.returns)]
    for path, total in zip(shocks.T, paths.total_returns(GARCH, *today, shocks), strict=True):
        history = MARKET.returns
        for shock in path:
            history = np.append(history, shock * from_closes(GARCH.volatility(history), running_means(history))[-1])
        assert total == pytest.approx(history[-10:].sum(), rel=1e-9)


@pytest.mark.parametrize(("market", "tolerance"), [(CLOSES_ONLY, 0.03), (MARKET, 0.04)])
def test_a_simulation_of_one_day_gives_tomorrow_s_var_and_es(monkeypatch, market, tolerance):
    monkeypatch.setattr(headline, "HORIZON", 1)
    assert ten_day(market) == pytest.approx(forecasts(market)[-1, [0, 3]], rel=tolerance)


def test_ten_day_risk_is_a_larger_multiple_of_tomorrow_s_in_calm_than_after_a_crash():
    def growth(last_returns):
        market = replace(CLOSES_ONLY, returns=np.append(MARKET.returns[: -len(last_returns)], last_returns))
        return ten_day(market)[0] / forecasts(market)[-1, 0]

    assert growth([0.0] * 20) > 1.15 * growth([-0.1])


def test_ten_day_figures_share_their_random_numbers_from_day_to_day():
    nudged = replace(CLOSES_ONLY, returns=MARKET.returns + 1e-7 * (np.arange(1020) == 1019))
    assert ten_day(nudged) == pytest.approx(ten_day(CLOSES_ONLY), rel=1e-4)
    assert ten_day(MARKET, seed=1) != ten_day(MARKET)
    assert ten_day(MARKET, seed=1) == pytest.approx(ten_day(MARKET), rel=0.06)


def test_ten_day_figures_see_no_later_day():
    earlier = Period(999, 1010, 1011)
    later = np.arange(1020) > 1010
    changed = replace(MARKET, returns=MARKET.returns - 0.05 * later, implied=MARKET.implied + 30 * later)
    assert ten_day(changed, earlier) == ten_day(MARKET, Period(999, 999, 1011))
