import numpy as np
import pytest
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer

from riskbrief.analysis.adam import Adam
from riskbrief.analysis.network import perceptron, recipe

TARGETS = 2 * np.random.default_rng(1).standard_normal(12)

LOSSES = {
    "squared": (
        (4, 6, 6, 6, 6, 1),
        lambda outputs: ((outputs[:, 0] - TARGETS) ** 2).mean(),
        lambda outputs: recipe.squared_loss_slope(outputs, TARGETS[:, None]),
    ),
}


@pytest.mark.parametrize("name", LOSSES)
def test_gradients_agree_with_finite_differences(name):
    sizes, loss, slope = LOSSES[name]
    rng = np.random.default_rng(0)
    weights = 0.4 * rng.standard_normal(perceptron.initial_weights(sizes, rng).shape)
    inputs = rng.standard_normal((len(TARGETS), sizes[0]))
    masks = perceptron.dropout_masks((len(sizes) - 2, len(TARGETS), sizes[1]), 0.2, rng)

    def loss_at(point):
        return loss(perceptron.forward(perceptron.layers_of(point, sizes), inputs, masks)[-1])

    layers, gradient = perceptron.layers_of(weights, sizes), np.zeros_like(weights)
    signals = perceptron.forward(layers, inputs, masks)
    perceptron.backward(layers, signals, masks, slope(signals[-1]), perceptron.layers_of(gradient, sizes))
    differences = [(loss_at(weights + step) - loss_at(weights - step)) / 2e-6 for step in 1e-6 * np.eye(len(weights))]
    assert np.count_nonzero(gradient) > len(gradient) / 2
    np.testing.assert_allclose(gradient, differences, atol=1e-7)


def test_adam_agrees_with_scikit_learn():
    ours, theirs = np.zeros(5), np.zeros(5)
    adam, oracle = Adam(ours), AdamOptimizer([theirs], learning_rate_init=0.01)
    for gradient in np.random.default_rng(0).standard_normal((30, 5)):
        ours -= 0.01 * adam.direction(gradient)
        oracle.update_params([theirs], [gradient])
    np.testing.assert_allclose(ours, theirs, atol=1e-6)


def test_dropout_removes_its_share_and_keeps_the_mean():
    masks = perceptron.dropout_masks((3, 1001, 33), 0.1, np.random.default_rng(0))
    assert (masks == 0).mean() == pytest.approx(0.1, abs=0.003)
    assert masks.mean() == pytest.approx(1, abs=0.004)


@pytest.mark.parametrize(("sizes", "questions"), [(recipe.SIZES, 15), ((9, 16, 16, 5), 1)])
def test_a_day_s_outputs_do_not_depend_on_the_other_days(sizes, questions):
    rng = np.random.default_rng(0)
    weights, inputs = perceptron.initial_weights(sizes, rng), rng.standard_normal((300, questions, sizes[0]))
    together = perceptron.predict(weights, sizes, inputs)
    for days in (slice(0, 1), slice(7, 10), slice(101, 300), slice(299, 300)):
        np.testing.assert_array_equal(perceptron.predict(weights, sizes, inputs[days]), together[days])
