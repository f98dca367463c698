import numpy as np
import pytest
from arch.bootstrap import MovingBlockBootstrap
from scipy.signal import lfilter

from riskbrief.analysis.bootstrap import block_counts, block_means, percentile_interval


@pytest.mark.parametrize("days", [5, 21, 42, 100])
def test_counts_and_means_describe_the_same_resamples(days):
    values = np.random.default_rng(0).normal(size=(days, 3))
    counts = block_counts(days, replications=50, seed=4)
    assert (counts.sum(axis=1) == days).all()
    np.testing.assert_allclose(block_means(values, replications=50, seed=4), counts @ values / days, atol=1e-14)


def test_a_day_is_drawn_as_often_as_blocks_cover_it():
    counts = block_counts(6, replications=5000, seed=0, block=3)
    np.testing.assert_allclose(counts.mean(axis=0), [0.5, 1, 1.5, 1.5, 1, 0.5], atol=0.04)


def test_the_interval_of_a_dependent_mean_agrees_with_arch():
    values = lfilter([1], [1, -0.7], np.random.default_rng(1).normal(size=500))
    theirs = MovingBlockBootstrap(21, values, seed=2).conf_int(np.mean, 3000, method="percentile").ravel()
    ours = percentile_interval(block_means(values, replications=3000, seed=3))
    np.testing.assert_allclose(ours, theirs, atol=0.07 * np.ptp(theirs))
    assert np.ptp(ours) > 1.8 * 2 * 1.96 * values.std() / np.sqrt(500)  # far wider than for independent days
