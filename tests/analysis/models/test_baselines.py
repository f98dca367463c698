import numpy as np
import pytest
from arch import arch_model
from scipy import stats

from riskbrief.analysis.fits import Period
from riskbrief.analysis.market import market_of
from tests.support.forecasts import market_with, measures, run
from tests.support.markets import invented_prices

MARKET = market_of(invented_prices(1016))
PERIOD = Period(999, 999, 1015)
LEVELS = [0.01, 0.025, 0.05]
ALTERNATING = market_with(0.01 * (-1.0) ** np.arange(1010))


def from_arch(asymmetric):
    """Fitted on the first 1,000 returns, with its volatility for each later day, in fractions."""
    model = arch_model(100 * MARKET.returns, o=int(asymmetric), dist="t", rescale=False)
    fit = model.fit(last_obs=1000, disp="off", tol=1e-10)
    return model, fit, fit.params["mu"] / 100, np.sqrt(fit.forecast(start=999).variance.to_numpy()) / 100


@pytest.mark.parametrize(("name", "asymmetric"), [("garch_t", False), ("gjr_t", True)])
def test_var_es_and_loss_probability_agree_with_arch(name, asymmetric):
    model, fit, mean, volatility = from_arch(asymmetric)
    shape, nu = model.distribution, [fit.params["nu"]]
    tail = shape.partial_moment(1, shape.ppf(0.025, nu), nu) / 0.025
    losses = -(mean + volatility * [*shape.ppf(LEVELS, nu), tail])
    expected = np.column_stack([losses, shape.cdf((-0.01 - mean) / volatility[:, 0], nu)])
    np.testing.assert_allclose(measures(run(name, MARKET, [PERIOD])), expected, rtol=1e-3)


def test_filtered_historical_simulation_agrees_with_arch_s_residuals():
    _, fit, mean, volatility = from_arch(True)
    worst = np.sort(fit.std_resid[:1000])
    expected = -(mean + volatility * [worst[9], worst[24], worst[49], worst[:25].mean()])
    np.testing.assert_allclose(measures(run("gjr_fhs", MARKET, [PERIOD]))[:, :4], expected, rtol=1e-3)


def test_historical_reads_the_last_250_returns():
    for day, row in enumerate(measures(run("historical", MARKET, [PERIOD])), start=999):
        worst = np.sort(MARKET.returns[day - 249 : day + 1])
        es = -(worst[:6].sum() + worst[6] / 4) / 6.25
        assert row == pytest.approx([-worst[2], -worst[6], -worst[12], es, (worst < -0.01).mean()])


def test_ewma_agrees_with_a_plain_loop():
    variance = 0
    for each in MARKET.returns:
        variance = 0.94 * variance + 0.06 * each**2
    assert run("ewma", MARKET).numbers["var_99"][-1] == pytest.approx(-stats.norm.ppf(0.01) * np.sqrt(variance))


def test_normal_es_matches_its_closed_form_though_no_return_lies_beyond_var():
    forecast = run("ewma", ALTERNATING)
    np.testing.assert_allclose(forecast.numbers["es_975"], 0.02337803, rtol=1e-6)
    np.testing.assert_allclose(forecast.numbers["var_975"], 0.01959964, rtol=1e-6)


def test_an_empty_historical_tail_is_a_named_failure_and_not_an_es_equal_to_var():
    forecast = run("historical", ALTERNATING)
    assert all("EWMA was used" in fit.failure for fit in forecast.fits)
    np.testing.assert_array_equal(measures(forecast), measures(run("ewma", ALTERNATING)))


def test_an_empty_filtered_tail_is_a_named_failure():
    assert "Student t errors were used" in run("gjr_fhs", market_with(np.zeros(400))).fits[-1].failure


@pytest.mark.parametrize("name", ["blend_t", "historical", "ewma", "garch_t", "gjr_t", "gjr_fhs"])
def test_fractions_and_percentages_give_the_same_var_and_es(name):
    fractions, percentages = (measures(run(name, market_with(unit * MARKET.returns)))[:, :4] for unit in (1, 100))
    np.testing.assert_allclose(percentages, 100 * fractions, rtol=1e-8)
