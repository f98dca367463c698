from dataclasses import astuple

import numpy as np
import pytest
from model_diagnostics.scoring import ElementaryScore, SquaredError, decompose
from sklearn.isotonic import IsotonicRegression

from riskbrief.analysis.backtests.reliability import Reliability, alarm_costs, isotonic


def sample(days=400, seed=0, bias=1.0):
    rng = np.random.default_rng(seed)
    chance = rng.uniform(0, 0.45, days).round(2)  # with ties
    return rng.random(days) < bias * chance, chance


def test_the_decomposition_matches_the_published_example():
    parts = Reliability(np.arange(6) >= 3, np.array([0.4, 0.3, 0.2, 0.1, 0.5, 0.9])).decomposition()
    assert astuple(parts) == pytest.approx((0.2266667, 0.1016667, 0.125, 0.25), abs=1e-7)


def test_the_decomposition_matches_model_diagnostics():
    happened, chance = sample()
    expected = decompose(happened.astype(float), chance, scoring_function=SquaredError())
    names = ("score", "miscalibration", "discrimination", "uncertainty")
    assert astuple(Reliability(happened, chance).decomposition()) == pytest.approx([expected[n][0] for n in names])


def test_many_rows_at_once_match_scikit_learn():
    rng = np.random.default_rng(0)
    days = rng.integers(1, 4, 50)
    events = np.array([days, 0 * days, *rng.binomial(days, np.linspace(0.1, 0.9, 50), (20, 50)), days, days])
    expected = [IsotonicRegression().fit_transform(np.arange(50), row / days, sample_weight=days) for row in events]
    assert isotonic(events, days) == pytest.approx(np.array(expected))


@pytest.mark.parametrize("events", [0, 1, 400])
def test_none_one_or_only_events_decompose(events):
    parts = Reliability(np.arange(400) < events, sample()[1]).decomposition()
    assert parts.brier == pytest.approx(parts.miscalibration - parts.discrimination + parts.uncertainty)
    assert parts.uncertainty == pytest.approx(events / 400 * (1 - events / 400))


def test_the_test_has_its_size_and_the_band_its_coverage():
    fits = [Reliability(*sample(200, seed)) for seed in range(300)]
    draws = [fit.if_calibrated(np.array([20]), 1000 + seed) for seed, fit in enumerate(fits)]
    assert 0.02 < np.mean([p_value <= 0.05 for p_value, _ in draws]) < 0.085
    inside = [band[0, 0] <= fit.observed[20] <= band[1, 0] for fit, (_, band) in zip(fits, draws, strict=True)]
    assert 0.85 < np.mean(inside) < 0.95


def test_a_forecast_of_half_the_true_chance_is_rejected():
    assert Reliability(*sample(bias=2)).if_calibrated(np.array([0]), 0)[0] < 0.01


def test_alarm_costs_are_the_elementary_scores_of_model_diagnostics():
    happened, chance = sample()
    ratios = np.array([1.7, 5, 10])
    expected = [ElementaryScore(eta=1 / (1 + ratio))(happened.astype(float), chance) for ratio in ratios]
    assert alarm_costs(happened, chance, ratios) / (1 + ratios) == pytest.approx(expected)


def test_a_chance_equal_to_the_threshold_raises_no_alarm():
    assert alarm_costs(np.array([True, False]), np.array([0.25, 0.25]), np.array([3.0])) == [1.5]
