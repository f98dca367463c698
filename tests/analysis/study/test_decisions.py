import numpy as np
import pytest

from riskbrief.analysis.study.decisions import best_of, confusion, is_fragile, outcome, search
from riskbrief.analysis.study.prediction import Predictions, chosen_model, scores, sign_of


def test_a_hand_worked_outcome():
    alarms, labels = np.array([1, 1, 1, 0, 0, 0, 0, 0], bool), np.array([1, 0, 0, 1, 0, 0, 0, 0], bool)
    counts = {"caught": 1, "false_alarms": 2, "missed": 1, "quiet": 4}
    assert outcome(alarms, labels, 7.5) == counts | {"alarm_share": 3 / 8, "accuracy": 5 / 8, "cost": 9.5}


def test_an_alarm_needs_more_than_the_threshold_and_ties_go_to_the_lowest():
    best = best_of(search(np.array([0.07, 0.07, 0.3]), np.array([False, False, True]), 10))
    assert (best["threshold"], best["cost_below"], best["cost"], best["cost_above"]) == (0.07, 2, 0, 0)
    assert is_fragile(best)


@pytest.mark.parametrize(("ratio", "alarms", "threshold"), [(1, "never", 0.2), (50, "always", 0.01)])
def test_an_uninformative_model_alarms_never_or_always(ratio, alarms, threshold):
    best = best_of(search(np.full(10, 0.2), np.arange(10) < 2, ratio))
    assert (best["alarms"], best["threshold"]) == (alarms, threshold)
    assert is_fragile(best) == (alarms == "never")


def test_always_alarms_even_at_a_probability_of_zero_and_a_perfect_rule_saves():
    labels = np.arange(200) % 5 == 0
    never, always, *_, chosen = confusion(labels * 1.0, labels, 0.1, 10, seed=0)
    assert (never["cost"], always["cost"], chosen["cost"]) == (400, 160, 0)
    assert (chosen["benchmark"], chosen["saving"]) == ("always", 160)
    assert 150 < chosen["saving_low"] <= 160 <= chosen["saving_high"] < 170


def test_the_base_rate_wins_a_tie():
    same = np.full(4, 0.3)
    assert (
        chosen_model(Predictions({"base_rate": same, "logistic": same}, {}), np.arange(4) < 1, slice(4)) == "base_rate"
    )


def test_the_interval_of_a_skill_covers_the_true_skill_about_as_often_as_it_claims():
    rng, covered = np.random.default_rng(0), []
    for seed in range(150):
        truth = rng.choice([0.05, 0.35], 500)
        models = Predictions({"base_rate": np.full(500, 0.2), "logistic": truth}, {})
        _, score = scores(models, rng.random(500) < truth, slice(500), seed)
        covered.append(score["skill_low"] < 0.15**2 / 0.16 < score["skill_high"])
    assert 0.87 < np.mean(covered) < 0.99


def test_what_an_interval_says_about_zero():
    said = [sign_of(*interval) for interval in [(0.1, 1), (-1, -0.1), (-1, 1), (0, 0)]]
    assert said == ["above zero", "below zero", *["not distinguishable from zero"] * 2]
