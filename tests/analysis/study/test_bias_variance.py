import numpy as np
import pytest
from scipy.stats import chisquare
from sklearn.metrics import pairwise_distances

from riskbrief.analysis.inputs import Prices
from riskbrief.analysis.study.bias_variance import decomposition, scored_days, simulate, true_probability
from riskbrief.analysis.study.rows import scale_of
from riskbrief.analysis.study.simulation import draw_sets, neighbour_predictions
from tests.support.markets import invented_prices
from tests.support.study import rows_from

ROWS = rows_from(invented_prices(700))
TRUTH = true_probability(ROWS.inputs, -0.01)
STANDARDISED = scale_of(ROWS.inputs).standardise(ROWS.inputs)


def test_the_truth_follows_the_21_day_mean_and_the_return():
    inputs = np.zeros((21, 4))
    inputs[:, 3], inputs[[0, 12, 20], 0] = np.arange(21), -0.02
    assert true_probability(inputs, -0.01).tolist() == [0.03] * 10 + [0.1] * 8 + [0.3, 0.3, 0.5]


def test_sets_have_their_size_equally_likely_rows_and_labels_from_the_truth():
    drawn = draw_sets(ROWS.dates, TRUTH, size=1500, sets=100, seed=0)
    assert (drawn.counts.sum(axis=1) == 1500).all()
    assert 0.001 < chisquare(drawn.counts.sum(axis=0)).pvalue < 0.999
    for level in np.unique(TRUTH):
        draws, events = drawn.counts[:, level == TRUTH].sum(), drawn.events[:, level == TRUTH].sum()
        assert events / draws == pytest.approx(level, abs=4 * np.sqrt(level / draws))


@pytest.mark.parametrize("size", [300, 15_000])
def test_the_shared_walk_agrees_with_a_plain_fit_to_each_set(size):
    drawn, queries, ks = draw_sets(ROWS.dates, TRUTH, size=size, sets=4, seed=1), STANDARDISED[::17], (1, 2, 25, 200)
    fast = neighbour_predictions(STANDARDISED, queries, drawn, ks)
    for index, counts in enumerate(drawn.counts):
        points, labels = STANDARDISED.repeat(counts, axis=0), np.diff(drawn.events_before[index])
        order = pairwise_distances(queries, points, metric="sqeuclidean").argsort(axis=1, kind="stable")
        assert np.array_equal(fast[:, index], [labels[order[:, :k]].mean(axis=1) for k in ks])


def test_the_parts_add_up_to_the_expected_brier_score():
    predicted, truth = np.random.default_rng(0).random((30, 8)), np.linspace(0.1, 0.8, 8)
    expected = np.mean(truth * (1 - predicted) ** 2 + (1 - truth) * predicted**2)
    assert decomposition(predicted, truth)["total"] == pytest.approx(expected)


def test_moving_the_window_by_a_day_moves_the_table_far_less_than_another_seed_does():
    prices = invented_prices(1501)

    def variances_and_biases(window, seed):
        rows = rows_from(Prices(prices.dates[window], prices.closes[window]))
        inputs, truth = scale_of(rows.inputs).standardise(rows.inputs), true_probability(rows.inputs, -0.01)
        table = simulate(rows.dates, inputs, truth, size=1500, ks=(5, 100), seed=seed)
        return np.array([[row["variance"], row["bias_squared"]] for row in table])

    today = variances_and_biases(slice(0, -1), 0)
    moved, reseeded = (
        np.abs(variances_and_biases(*case) / today - 1) for case in [(slice(1, None), 0), (slice(0, -1), 1)]
    )
    assert moved.max() < 0.02
    assert moved.mean() < reseeded.mean() / 3


def test_scored_days_are_spread_evenly_and_keep_their_dates():
    dates = rows_from(invented_prices(2514)).dates
    before, after = (window[scored_days(window)] for window in (dates[:-1], dates[1:]))
    assert len(np.intersect1d(before, after)) >= 499
    assert np.ptp(np.histogram(scored_days(dates), 10)[0]) <= 6


def test_sets_without_a_fit_are_counted_and_left_undefined():
    repeated = STANDARDISED[:, [0, 0, 2, 3]]
    (row,) = simulate(ROWS.dates, repeated, TRUTH, size=1500, ks=(), seed=0)
    assert row["failed_fits"] == 100
    assert np.isnan(row["variance"])
