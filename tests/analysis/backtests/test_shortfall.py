import numpy as np
import pytest
from scipy import stats

from riskbrief.analysis.backtests.shortfall import Shortfall, z2
from riskbrief.analysis.backtests.simulation import Histories

VAR, ES = np.full(250, 1.959964), np.full(250, 2.337803)
SHORTFALL = Shortfall(Histories.simulate(250, 0.025, 0, count=20_000), 0.025, 0)


def test_z2_by_hand():
    realized = np.r_[-0.03, -0.06, np.zeros(78)]
    assert z2(realized, np.full(80, 0.02), np.full(80, 0.03), 0.025) == pytest.approx(1 - 3 / 2)


def test_the_null_distribution_matches_that_of_whole_normal_histories():
    realized = np.random.default_rng(1).standard_normal((10_000, 250))
    plain = 1 + (realized * (realized < -VAR) / ES).mean(axis=1) / 0.025
    levels = [0.01, 0.05, 0.5]  # the first of these quantiles has a simulation error near 0.02
    assert np.quantile(SHORTFALL.simulate(VAR, ES), levels) == pytest.approx(np.quantile(plain, levels), abs=0.05)


@pytest.mark.parametrize("degrees", [3, 5, 100])
def test_the_exponential_tail_keeps_the_size_near_5_percent_for_t_tails(degrees):
    quantile = stats.t.ppf(0.025, degrees)
    es = stats.t.pdf(quantile, degrees) * (degrees + quantile**2) / (degrees - 1) / 0.025
    critical = np.quantile(SHORTFALL.simulate(np.full(250, -quantile), np.full(250, es)), 0.05)
    realized = np.random.default_rng(1).standard_t(degrees, (10_000, 250))
    statistics = 1 + (realized * (realized < quantile) / es).mean(axis=1) / 0.025
    assert 0.04 < (statistics < critical).mean() < 0.065


def test_only_an_es_that_is_too_low_is_rejected():
    assert SHORTFALL.test(np.zeros(250), VAR, ES).p_value == 1
    assert SHORTFALL.test(np.r_[np.full(6, -8.0), np.zeros(244)], VAR, ES).p_value < 0.001


def test_an_es_that_is_no_loss_is_not_tested():
    assert np.isnan(SHORTFALL.test(np.zeros(250), -ES, -VAR).p_value)
