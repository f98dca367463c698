import numpy as np
import pytest

from riskbrief.analysis.book import attribution
from riskbrief.analysis.book.attribution import attribute, shares, weighted
from riskbrief.analysis.book.correlations import QUARTER, clustered_order, correlation_matrix, mean_correlations


@pytest.mark.parametrize("reforecast", [1, 20])
def test_jorions_two_currencies(monkeypatch, reforecast):
    monkeypatch.setattr(attribution, "MOST_REFORECAST", reforecast)
    pnl = np.diag([2_000_000 * 0.05, 1_000_000 * 0.12])

    def var_of(kept):
        return 1.65 * np.linalg.norm(pnl[:, kept].sum(axis=1))

    var = var_of([True, True])
    found = attribute(pnl, var, var_of)
    assert var == pytest.approx(257_738, abs=0.5)
    assert found.shares * var == pytest.approx([105_630, 152_108], abs=0.5)
    assert found.standalone == pytest.approx([165_000, 198_000])
    assert found.incremental == pytest.approx([var - 198_000, var - 165_000])


def test_simulated_shares_are_recovered_and_better_than_from_the_days_beyond_var():
    rng = np.random.default_rng(0)
    loadings = np.array([[3, 1, 0, 0], [2, 0, 2, 0], [1, 0, 0, 1], [-2, 0, 0, 0.5]])
    covariance = loadings @ loadings.T
    true = covariance.sum(axis=1) / covariance.sum()
    found, from_tail = [], []
    for _ in range(200):
        pnl = rng.standard_normal((500, 4)) @ loadings.T * np.sqrt(6 / rng.chisquare(8, (500, 1)))
        found.append(shares(weighted(pnl), weighted(pnl).sum(axis=1)))
        worst = pnl[np.argsort(pnl.sum(axis=1))[:5]]
        from_tail.append(worst.sum(axis=0) / worst.sum())
    assert np.sum(found, axis=1) == pytest.approx(1)
    assert np.mean(found, axis=0) == pytest.approx(true, abs=0.01)
    assert np.abs(found - true).mean() < min(0.04, np.abs(from_tail - true).mean())


def test_correlations_match_numpy_and_neighbours_move_together():
    rng = np.random.default_rng(0)
    returns = rng.standard_normal((200, 2))[:, [0, 1, 0, 1, 0]] + 0.5 * rng.standard_normal((200, 5))
    matrix = correlation_matrix(returns[-QUARTER:])
    assert matrix == pytest.approx(np.corrcoef(returns[-QUARTER:].T))
    assert mean_correlations(returns)[-1] == pytest.approx(matrix[np.triu_indices(5, 1)].mean())
    assert np.count_nonzero(np.diff(clustered_order(matrix) % 2)) == 1
