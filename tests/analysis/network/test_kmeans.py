import numpy as np
from sklearn.cluster import KMeans

from riskbrief.analysis.network.kmeans import kmeans


def test_scikit_learn_finds_nothing_to_move():
    points = np.random.default_rng(0).standard_t(5, (600, 5)) / 100
    centres, labels = kmeans(points, 10, np.random.default_rng(0))
    continued = KMeans(10, init=centres, n_init=1, tol=0).fit(points)
    np.testing.assert_array_equal(continued.labels_, labels)
    np.testing.assert_allclose(continued.cluster_centers_, centres, atol=1e-12)


def test_separate_groups_are_found():
    rng, corners = np.random.default_rng(0), np.vstack([np.eye(5), -np.eye(5)])
    points = np.repeat(corners, 30, axis=0) + rng.standard_normal((300, 5)) / 1000
    centres, labels = kmeans(points, 10, rng)
    np.testing.assert_allclose(centres[labels], np.repeat(corners, 30, axis=0), atol=0.001)


def test_there_are_no_more_clusters_than_distinct_points():
    points = np.repeat([[0.0, 1.0], [2.0, 3.0]], 20, axis=0)
    centres, labels = kmeans(points, 10, np.random.default_rng(0))
    assert len(centres) == 2
    np.testing.assert_array_equal(centres[labels], points)
