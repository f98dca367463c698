import math
from functools import cache

import numpy as np
import pytest
from scipy.special import ndtri
from threadpoolctl import threadpool_limits

from riskbrief.analysis.network import recipe
from riskbrief.analysis.network.rows import examples_of
from riskbrief.analysis.network.scoring import NETWORKS
from riskbrief.analysis.volatility.curves import LEVELS, position
from tests.support.forecasts import market_with, measures, run

CHECKED = [position(level) for level in (0.01, 0.05, 0.5, 0.95, 0.99)]
# The mean error over those levels, for returns whose deviation is about 0.01.
TOLERANCE = 0.0025


@cache
def known_market():
    """Normal returns whose mean and deviation both follow yesterday's: examples, unseen rows, their true quantiles."""
    returns, means, deviations = [0.0], [], []
    for shock in np.random.default_rng(0).standard_normal(61_000):
        means.append(0.4 * returns[-1])
        deviations.append(0.01 * (1 - 0.3 * math.tanh(returns[-1] / 0.02)))
        returns.append(means[-1] + deviations[-1] * shock)
    (examples,) = examples_of(np.array(returns))
    unseen = examples[-1000:]
    truth = np.array(means)[unseen.days, None] + np.array(deviations)[unseen.days, None] * ndtri(LEVELS)
    return examples[:-1000], unseen.lags, truth


def error_of(curves):
    return np.abs(curves - known_market()[2])[:, CHECKED].mean()


def fit_of(examples, member=0):
    return recipe.train(examples.lags, examples.outcomes, 0, member)


def test_known_quantiles_are_recovered_and_missed_by_shuffled_inputs_and_by_a_fixed_quantile():
    training, unseen, _ = known_market()
    fit = fit_of(training[:12_000])
    assert error_of(recipe.quantiles(fit, unseen)) < TOLERANCE
    assert error_of(recipe.quantiles(fit, unseen[::-1])) > 1.4 * TOLERANCE
    assert error_of(np.quantile(training.outcomes, LEVELS)) > 1.4 * TOLERANCE


def test_the_recipe_trains_on_cluster_means_and_ranks_within_the_cluster():
    centres, labels = np.array([[1.0], [2.0]]), np.array([1, 0, 1, 1, 0, 1])
    means, levels, outcomes = recipe.clustered(np.array([4.0, 9, 1, 3, 7, 2]), centres, labels)
    assert means[:, 0].tolist() == [1, 1, 2, 2, 2, 2]
    assert levels.tolist() == [0.25, 0.75, 0.125, 0.375, 0.625, 0.875]
    assert outcomes.tolist() == [7, 9, 1, 2, 3, 4]


def test_weights_depend_on_the_seed_and_not_on_the_threads():
    examples, fits = known_market()[0][:5000], []
    for threads, member in ((1, 0), (2, 0), (1, 1)):
        with threadpool_limits(threads):
            fits.append(fit_of(examples, member)["weights"].tobytes())
    assert fits[0] == fits[1] != fits[2]


USUAL = np.random.default_rng(0).standard_normal(320) / 100
HARD = {
    "never moves": np.zeros(320),
    "moves at last": np.append(np.zeros(318), [-0.2, 0.1]),
    "stops moving": np.append(USUAL[:100], np.zeros(220)),
    "loses nearly everything": np.append(USUAL[:-1], -7.0),
}


@pytest.mark.parametrize("kind", HARD)
@pytest.mark.parametrize("name", NETWORKS)
def test_es_lies_beyond_ordered_vars_on_any_series(name, kind):
    var_99, var_975, var_95, es, p_loss = measures(run(name, market_with(HARD[kind]))).T
    assert np.isfinite([var_99, es, p_loss]).all()
    assert ((var_99 > var_975) & (var_975 > var_95) & (es > var_975)).all()
