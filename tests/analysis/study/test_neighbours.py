import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from riskbrief.analysis.study.neighbours import neighbour_probabilities
from riskbrief.analysis.study.rows import scale_of
from tests.support.markets import invented_prices
from tests.support.study import rows_from


@pytest.mark.parametrize(("closes", "ks"), [(700, (1, 5, 25, 100, 400)), (3000, (1, 7))])
def test_probabilities_agree_with_scikit_learn(closes, ks):
    rows = rows_from(invented_prices(closes, seed=3))
    inputs, train = scale_of(rows.inputs).standardise(rows.inputs), slice(0, int(0.6 * closes))
    ours = neighbour_probabilities(inputs[train], rows.labels[train], inputs, ks)
    for k, shares in zip(ks, ours, strict=True):
        theirs = KNeighborsClassifier(k).fit(inputs[train], rows.labels[train]).predict_proba(inputs)[:, 1]
        np.testing.assert_allclose(shares, theirs, atol=1e-12)


def test_ties_go_to_the_earlier_row_as_in_a_stable_sort():
    rng = np.random.default_rng(0)
    points, labels = rng.integers(0, 3, (300, 4)).astype(float), rng.random(300) < 0.5
    order = ((points[:, None] - points) ** 2).sum(axis=2).argsort(axis=1, kind="stable")
    expected = [labels[order[:, :k]].mean(axis=1) for k in (1, 10, 300)]
    assert np.array_equal(neighbour_probabilities(points, labels, points, (1, 10, 300)), expected)
