import numpy as np
import pytest
from scipy import stats

from riskbrief.analysis.volatility.distributions import Either, Empirical, Normal, Scaled, StudentT

LEVELS = np.array([0.01, 0.025, 0.05, 0.5, 0.9])


@pytest.mark.parametrize(
    ("shape", "oracle"),
    [
        (Normal(), stats.norm(0.1, 2)),
        *((StudentT(nu), stats.t(nu, 0.1, 2 * np.sqrt(1 - 2 / nu))) for nu in (2.05, 6, 500)),
    ],
)
def test_shapes_agree_with_scipy(shape, oracle):
    scaled = Scaled(shape, np.array([2.0]), 0.1)
    np.testing.assert_allclose(scaled.quantiles(LEVELS)[0], oracle.ppf(LEVELS))
    assert scaled.tail_mean(0.025)[0] == pytest.approx(oracle.expect(ub=oracle.ppf(0.025)) / 0.025, rel=1e-6)
    assert scaled.probability_below(-1)[0] == pytest.approx(oracle.cdf(-1))


@pytest.mark.parametrize("size", [250, 299, 1000])
def test_empirical_quantiles_agree_with_numpy(size):
    sample = np.sort(np.random.default_rng(0).standard_normal(size))
    np.testing.assert_array_equal(
        Empirical(sample).quantiles(LEVELS), np.quantile(sample, LEVELS, method="inverted_cdf")
    )


def test_five_losses_among_a_hundred_days_have_an_es_of_three_percent():
    sample = Empirical(np.sort([*np.linspace(0.001, 0.002, 95), -0.01, -0.02, -0.03, -0.04, -0.05]))
    assert sample.tail_mean(0.05) == pytest.approx(-0.03)
    assert sample.quantiles(np.array([0.05])) == pytest.approx(-0.01)
    assert sample.probability_below(np.array([-0.01])) == pytest.approx(0.04)


def test_a_tail_that_ends_inside_a_day_takes_part_of_it():
    assert Empirical(np.arange(250.0)).tail_mean(0.025) == pytest.approx((0 + 1 + 2 + 3 + 4 + 5 + 6 / 4) / 6.25)


def test_either_takes_each_day_from_one_side():
    mixed = Either(np.array([True, False]), Scaled(Normal(), np.array([1, np.nan])), Scaled(Normal(), np.array([9, 2])))
    expected = Scaled(Normal(), np.array([1.0, 2.0]))
    np.testing.assert_array_equal(mixed.quantiles(LEVELS), expected.quantiles(LEVELS))
    np.testing.assert_array_equal(mixed.tail_mean(0.025), expected.tail_mean(0.025))
    np.testing.assert_array_equal(mixed.probability_below(-1), expected.probability_below(-1))
