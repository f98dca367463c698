import numpy as np
import pytest
from scipy import stats
from scipy.integrate import quad

from riskbrief.analysis.volatility.curves import LEVELS, Curves, crosses

LOGISTIC = stats.logistic(0.001, 0.006)


def test_a_straight_curve_is_the_logistic_distribution_even_beyond_its_levels():
    curves, levels = Curves.rearranged(LOGISTIC.ppf(LEVELS)[None]), np.array([1e-5, 0.013, 0.5, 0.9999])
    np.testing.assert_allclose(curves.quantiles(levels)[0], LOGISTIC.ppf(levels))
    for threshold in (-0.1, -0.01, 0.05):
        assert curves.probability_below(threshold)[0] == pytest.approx(LOGISTIC.cdf(threshold))


@pytest.mark.parametrize("level", [0.001, 0.025, 0.07, 0.6])
def test_tail_mean_and_probability_agree_with_the_integral_and_inverse_of_a_bent_curve(level):
    curves = Curves.rearranged(stats.t.ppf(LEVELS, 3)[None] / 100)

    def quantile(at):
        return curves.quantiles(np.array([at]))[0, 0]

    integral, _ = quad(quantile, 0, level, points=LEVELS[level > LEVELS])
    assert curves.tail_mean(level)[0] == pytest.approx(integral / level)
    assert curves.probability_below(quantile(level))[0] == pytest.approx(level)


def test_crossing_quantiles_are_sorted_and_kept_as_they_came():
    rising = LOGISTIC.ppf(LEVELS)
    curves = Curves.rearranged(np.array([rising, rising[::-1]]))
    np.testing.assert_array_equal(curves.values, [rising, rising])
    assert crosses(curves.raw).tolist() == [False, True]


def test_a_flat_curve_still_has_a_tail_beyond_its_var():
    curves = Curves.rearranged(np.full((1, len(LEVELS)), -0.02))
    assert curves.tail_mean(0.025)[0] < curves.quantiles(np.array([0.025]))[0, 0]
    assert (curves.probability_below(-0.03)[0], curves.probability_below(-0.01)[0]) == (0, 1)
