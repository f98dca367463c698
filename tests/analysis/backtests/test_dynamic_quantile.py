import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from riskbrief.analysis.backtests.dynamic_quantile import DynamicQuantile
from riskbrief.analysis.backtests.simulation import Histories

VAR = np.random.default_rng(0).uniform(0.01, 0.03, 60)


def design(hits, var, level):
    h = hits - level
    return h[4:], np.column_stack([np.ones(len(h) - 4), -var[4:], *(h[4 - lag : -lag] for lag in range(1, 5))])


def plain(hits, var, level):
    h, x = design(hits, var, level)
    return h @ x @ np.linalg.lstsq(x, h)[0] / (level * (1 - level)), np.linalg.matrix_rank(x)


@pytest.mark.parametrize("var", [VAR, np.full(60, 0.02), np.where(np.arange(60) == 31, 0.03, 0.02)])
@pytest.mark.parametrize(
    "on", [[], [0], [3], [30], [57], [59], [10, 30], [30, 31], [1, 2, 5, 56, 58], range(0, 60, 2), range(60)]
)
def test_statistic_and_rank_match_a_plain_regression(on, var):
    hits = np.isin(np.arange(60), list(on))
    verdict = DynamicQuantile(Histories.simulate(60, 0.05, 0, count=19), 0.05).test(hits, var)
    assert (verdict.statistic, verdict.degrees) == pytest.approx(plain(hits, var, 0.05))


def test_simulated_histories_get_the_statistics_of_statsmodels():
    histories = Histories.simulate(60, 0.2, 0, count=30)
    fits = [sm.OLS(*design(np.isin(np.arange(60), days), VAR, 0.2)).fit() for days in histories.hit_days.T]
    expected = [(fit.fittedvalues**2).sum() / 0.16 for fit in fits]
    assert DynamicQuantile(histories, 0.2).statistics(VAR)[0] == pytest.approx(expected)


def test_the_null_distribution_nears_the_chi_square_in_a_long_history():
    var = np.random.default_rng(1).uniform(0.01, 0.03, 4000)
    statistics, _ = DynamicQuantile(Histories.simulate(4000, 0.1, 0), 0.1).statistics(var)
    assert stats.kstest(statistics, stats.chi2(6).cdf).pvalue > 0.01


def test_every_day_is_a_hit_at_the_level_and_counts_are_binomial():
    hit_days = Histories.simulate(50, 0.1, 0, count=20_000).hit_days
    assert np.bincount(hit_days.ravel())[:50] / 20_000 == pytest.approx(0.1, abs=0.008)
    assert (hit_days < 50).sum(axis=0).var() == pytest.approx(4.5, rel=0.05)


def test_one_more_day_extends_the_same_histories():
    today, tomorrow = (Histories.simulate(days, 0.05, 7).hit_days for days in (300, 301))
    assert np.array_equal(today, np.minimum(tomorrow, 300)[: len(today)])
