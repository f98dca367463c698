import numpy as np
import pytest
import statsmodels.api as sm
from arch.bootstrap import MCS
from scipy import stats

from riskbrief.analysis.backtests.comparison import confidence_set_p_values, contest, diebold_mariano


def losses_of(means, days=1000, seed=0):
    noise = np.random.default_rng(seed).standard_normal((len(means), days + 1))
    return np.array(means)[:, None] + noise[:, 1:] + 0.5 * noise[:, :-1]


def test_diebold_mariano_matches_statsmodels_hac_regression():
    own, benchmark = losses_of([0, 0.1])
    fit = sm.OLS(benchmark - own, np.ones(1000)).fit(cov_type="HAC", cov_kwds={"maxlags": 6})
    expected = fit.tvalues[0] * np.sqrt(999 / 1000)
    verdict = diebold_mariano(own, benchmark)
    assert verdict.statistic == pytest.approx(expected)
    assert verdict.p_value == pytest.approx(2 * stats.t.sf(abs(expected), 999))


@pytest.mark.parametrize(
    ("means", "days", "words"),
    [
        ([0, 1], 250, "lower loss"),
        ([1, 0], 250, "higher loss"),
        ([0, 0], 250, "cannot be told apart"),
        ([0, 1], 249, "not tested"),
    ],
)
def test_the_verdict_contest(means, days, words):
    verdict = diebold_mariano(*losses_of(means, days))
    assert contest(verdict.statistic, verdict.p_value) == words


def test_a_model_is_not_tested_against_itself():
    (losses,) = losses_of([0])
    assert np.isnan(diebold_mariano(losses, losses).p_value)


@pytest.mark.parametrize("seed", [0, 1])
def test_the_confidence_set_matches_arch(seed):
    losses = losses_of([0, 0.03, 0.08, 0.13, 0.2, 1], seed=seed)
    oracle = MCS(losses.T, 0.1, reps=2000, block_size=21, method="R", bootstrap="mbb", seed=1)
    oracle.compute()
    expected = oracle.pvalues.sort_index()["Pvalue"].to_numpy()
    assert ((expected > 0.02) & (expected < 0.98)).any()
    assert confidence_set_p_values(losses, 0) == pytest.approx(expected, abs=0.04)


def test_twins_both_stay_in_the_set_and_a_wild_model_hides_nothing():
    best, worse, wild = losses_of([0, 0.5, 0])
    p_values = confidence_set_p_values(np.array([best, best, worse, 50 + 300 * wild]), 0)
    assert p_values[:2].tolist() == [1, 1]
    assert p_values[2] < 0.01
