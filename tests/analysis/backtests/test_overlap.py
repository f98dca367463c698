import numpy as np
import pytest
from scipy import stats

from benchmarks.overlap import rejection_rates
from riskbrief.analysis.backtests.overlap import (
    chance_of_at_least,
    overlapping_comparison,
    overlapping_coverage,
    variance_ratio,
)


def test_without_overlap_the_count_is_poisson():
    assert variance_ratio(0.01, 1) == 1
    for count in (0, 1, 7, 30):
        assert chance_of_at_least(count, 12.5, 1) == pytest.approx(stats.poisson.sf(count - 1, 12.5))


def test_runs_of_geometric_length_agree_with_a_simulation():
    rng = np.random.default_rng(0)
    runs = rng.poisson(15 / 3, 100_000)
    counts = runs + np.where(runs > 0, rng.negative_binomial(np.maximum(runs, 1), 1 / 3), 0)
    assert counts.var() / counts.mean() == pytest.approx(5, rel=0.03)
    for count in (1, 15, 35):
        assert chance_of_at_least(count, 15, 5) == pytest.approx((counts >= count).mean(), abs=0.004)


def test_two_days_agree_with_scipy_s_bivariate_t():
    edge = stats.t.ppf(0.05, 6)
    both = stats.multivariate_t(shape=[[1, 0.5], [0.5, 1]], df=6).cdf([edge, edge], maxpts=100_000, random_state=0)
    assert variance_ratio(0.05, 2) == pytest.approx(1 + 2 * (both - 0.05**2) / (0.05 * 0.95), abs=0.005)


def test_both_tests_keep_their_size_where_kupiec_s_does_not_and_coverage_has_power():
    rates = rejection_rates(days=10, forecasts=1500, runs=300)
    assert 0.005 < rates["coverage"] < 0.08
    assert 0.01 < rates["comparison"] < 0.09
    assert rates["Kupiec"] > 0.25
    assert rates["power"] > 0.7


def test_too_few_periods_are_not_tested():
    assert np.isnan(overlapping_coverage(np.zeros(499, dtype=bool), 0.01, 20).p_value)
    assert np.isnan(overlapping_comparison(np.arange(999.0), np.zeros(999), 20).p_value)
