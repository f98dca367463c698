import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import brier_score_loss, mean_pinball_loss

from riskbrief.analysis.backtests.scores import brier, fz0, gain, hits, pinball


def test_a_loss_equal_to_the_var_is_no_exception():
    assert hits(np.array([-0.03, -0.02, 0.05]), np.full(3, 0.02)).tolist() == [True, False, False]


def test_pinball_and_brier_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    realized, var, chance = rng.normal(0, 0.01, 500), rng.uniform(0, 0.02, 500), rng.random(500)
    assert pinball(realized, var, 0.025).mean() == pytest.approx(mean_pinball_loss(realized, -var, alpha=0.025))
    assert brier(realized < 0, chance).mean() == pytest.approx(brier_score_loss(realized < 0, chance))


def test_fz0_by_hand():
    quiet = 0.02 / 0.025 + np.log(0.025) - 1
    losses = fz0(np.array([0.01, -0.03]), np.full(2, 0.02), np.full(2, 0.025), 0.025)
    assert losses == pytest.approx([quiet, quiet + 16])


@pytest.mark.parametrize(("var_scale", "es_scale"), [(0.95, 1), (1.05, 1), (1, 0.95), (1, 1.05), (1.05, 1.05)])
def test_fz0_is_lowest_at_the_true_var_and_es(var_scale, es_scale):
    realized = stats.norm.ppf((np.arange(100_000) + 0.5) / 100_000)
    truth = fz0(realized, 1.959964, 2.337803, 0.025).mean()
    assert truth == pytest.approx(np.log(2.337803), abs=1e-4)
    assert fz0(realized, 1.959964 * var_scale, 2.337803 * es_scale, 0.025).mean() > truth


def test_undefined_scores_are_nan_without_a_warning():
    assert np.isnan(fz0(np.zeros(2), np.zeros(2), np.array([0, -0.01]), 0.025)).all()
    assert np.isnan(gain(np.ones(3), np.zeros(3)))
    assert gain(np.array([1.0, 2]), np.array([2.0, 2])) == 0.25
