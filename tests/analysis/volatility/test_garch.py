import numpy as np
import pytest
from arch import arch_model

from riskbrief.analysis.market import market_of
from riskbrief.analysis.volatility import newton
from riskbrief.analysis.volatility.garch import Garch, fit_garch
from riskbrief.analysis.volatility.likelihood import loss
from tests.support.markets import invented_prices, real_prices


def simulated(omega, alpha, gamma, beta, nu, *, seed=0, days=1000):
    variance, returns = 1.0, []
    for shock in np.random.default_rng(seed).standard_t(nu, days) * np.sqrt(1 - 2 / nu):
        returns.append(np.sqrt(variance) * shock)
        variance = omega + (alpha + gamma * (shock < 0)) * returns[-1] ** 2 + beta * variance
    return np.array(returns) / 100


def fitted(returns, asymmetric=True):
    return Garch.of(fit_garch(returns, asymmetric))


def assert_agrees_with_arch(returns, asymmetric):
    garch = fitted(returns, asymmetric)
    model = arch_model(100 * returns, o=int(asymmetric), dist="t", rescale=False)
    theirs = model.fit(disp="off", tol=1e-10, options={"maxiter": 500})
    ours = model.fix(
        [100 * garch.mu, 1e4 * garch.omega, garch.alpha, *[garch.gamma] * asymmetric, garch.beta, garch.nu]
    )
    assert garch.failure is None
    assert ours.loglikelihood >= theirs.loglikelihood - 1e-3
    their_tomorrow = np.sqrt(theirs.forecast().variance.iloc[-1, 0])
    np.testing.assert_allclose(100 * garch.volatility(returns), [*theirs.conditional_volatility, their_tomorrow], 3e-3)
    assert 1 / garch.nu == pytest.approx(1 / theirs.params["nu"], abs=2e-3)
    return garch


@pytest.mark.parametrize("asymmetric", [False, True])
@pytest.mark.parametrize(("seed", "days"), [(1, 1000), (2, 1000), (3, 299)])
def test_fit_agrees_with_arch(seed, days, asymmetric):
    assert_agrees_with_arch(market_of(invented_prices(days + 1, seed=seed)).returns, asymmetric)


@pytest.mark.parametrize("asymmetric", [False, True])
@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("sp500/SP500_2016-11-14_2026-11-13.csv", 0),
        ("sp500/SP500_2016-11-14_2026-11-13.csv", 1500),
        ("fred/NIKKEI225.csv", 0),
        ("fred/CBBTCUSD.csv", 500),
        ("fred/DCOILWTICO.csv", 600),
    ],
)
def test_fit_agrees_with_arch_on_real_series(name, start, asymmetric):
    assert_agrees_with_arch(np.diff(np.log(real_prices(name).closes[start : start + 1001])), asymmetric)


def test_fit_agrees_with_arch_when_rises_add_nothing():
    assert assert_agrees_with_arch(simulated(0.03, 0, 0.2, 0.87, 8, seed=1), True).alpha == 0


def test_fit_agrees_with_arch_when_falls_add_nothing():
    garch = assert_agrees_with_arch(-simulated(0.03, 0, 0.2, 0.87, 8, seed=1), True)
    assert garch.alpha + garch.gamma == pytest.approx(0, abs=1e-12)


def test_fit_agrees_with_arch_at_full_persistence():
    garch = assert_agrees_with_arch(simulated(0.01, 0.16, 0, 0.86, 5), False)
    assert garch.parameters["persistence"] == pytest.approx(1, abs=1e-12)


def test_fit_agrees_with_arch_without_memory():
    assert assert_agrees_with_arch(simulated(0.5, 0.5, 0, 0, 8, seed=1), False).beta == 0


def test_thin_tails_reach_the_most_degrees_of_freedom():
    assert fitted(np.random.default_rng(0).uniform(-0.01, 0.01, 1000)).nu == pytest.approx(500)


def test_derivatives_agree_with_finite_differences():
    returns, point = 100 * simulated(0.03, 0.03, 0.1, 0.88, 6), np.array([0.05, 0.04, 0.04, 0.12, 0.85, 0.15])
    gradient, hessian = loss(returns, 1.1, point)[1]()
    for index, step in enumerate(1e-6 * np.eye(6)):
        (above, above_slopes), (below, below_slopes) = (
            loss(returns, 1.1, point + step),
            loss(returns, 1.1, point - step),
        )
        assert gradient[index] == pytest.approx((above - below) / 2e-6, rel=1e-5)
        np.testing.assert_allclose(hessian[index], (above_slopes()[0] - below_slopes()[0]) / 2e-6, rtol=1e-5)


def test_fractions_and_percentages_give_the_same_fit():
    returns = simulated(0.03, 0.03, 0.1, 0.88, 6)
    fractions, percentages = fitted(returns), fitted(100 * returns)
    np.testing.assert_allclose(percentages.volatility(100 * returns), 100 * fractions.volatility(returns), rtol=1e-9)
    assert (percentages.mu, percentages.nu) == pytest.approx((100 * fractions.mu, fractions.nu), rel=1e-9)


def test_a_price_that_never_moves_is_a_failed_fit():
    assert fitted(np.zeros(1000)).failure.startswith("the price did not move; standard parameters were used")


def test_a_long_suspension_is_a_failed_fit_that_keeps_the_window_s_variance():
    returns = simulated(0.03, 0.03, 0.1, 0.88, 6)
    returns[400:] = 0
    garch = fitted(returns)
    assert "standard parameters were used" in garch.failure
    assert garch.omega / (1 - garch.parameters["persistence"]) == pytest.approx(returns.var())
    assert (garch.parameters["persistence"], garch.nu) == pytest.approx((0.98, 6))


def test_a_search_that_does_not_settle_is_a_failed_fit(monkeypatch):
    monkeypatch.setattr(newton, "MOST_STEPS", 1)
    assert fitted(simulated(0.03, 0.03, 0.1, 0.88, 6)).failure.startswith("the likelihood search did not settle")
