"""The published figures for the S&P 500 from 14 November 2016 to 13 November 2026."""

import pytest

from tests.support.study import reference_study

MODELS = ["base_rate", "logistic", "knn_1", "knn_5", "knn_25", "knn_100", "knn_400"]


@pytest.fixture
def study():
    return reference_study().chapters["study"]


def to(digits, column, scale=1):
    return [round(scale * value, digits) for value in column]


def test_rows_and_split(study):
    assert [study.values[name] for name in ("closes", "returns", "rows", "events")] == [2514, 2513, 2492, 280]
    assert round(study.values["event_rate"], 3) == 0.112
    split = study.tables["04_split_summary"]
    assert split["from"] == ["2016-12-14", "2022-11-22", "2024-11-15"]
    assert split["to"] == ["2022-11-21", "2024-11-14", "2026-11-12"]
    assert (split["days"], split["events"]) == ([1495, 498, 499], [174, 51, 55])
    assert to(3, split["rate"]) == [0.116, 0.102, 0.110]


def test_inference(study):
    terms = {name: column[1:] for name, column in study.tables["05_inference_coefficients"].columns.items()}
    assert to(3, terms["coefficient"]) == [0.053, -0.128, 0.479, 0.160]
    assert to(2, terms["odds_ratio"]) == [1.05, 0.88, 1.61, 1.17]
    assert to(3, terms["se"]) == [0.071, 0.109, 0.157, 0.110]
    assert to(2, terms["z"]) == [0.74, -1.18, 3.05, 1.46]
    assert list(map(round, terms["p"], [2, 2, 3, 2])) == [0.46, 0.24, 0.002, 0.14]
    assert terms["block_se"] == pytest.approx([0.110, 0.094, 0.167, 0.233], rel=0.1)  # random
    assert study.findings["significant_inputs"] == "5-day mean"


def test_prediction(study):
    scores = study.tables["06b_prediction_scores"]
    train, validation, test = (
        scores.where(split="train"),
        scores.where(split="validation"),
        study.tables["09_test_scores"],
    )
    assert train["model"] == validation["model"] == test["model"] == MODELS
    assert to(4, train["brier"]) == [0.1028, 0.0977, 0, 0.0783, 0.0921, 0.0950, 0.0971]
    assert to(4, validation["brier"]) == [0.0921, 0.0915, 0.1667, 0.1029, 0.0981, 0.0924, 0.0921]
    assert to(4, test["brier"]) == [0.0981, 0.0968, 0.2044, 0.1152, 0.1017, 0.1003, 0.0999]
    assert to(1, train["skill"], 100) == [0, 5.0, 100, 23.9, 10.4, 7.6, 5.6]
    assert to(1, validation["skill"], 100) == [0, 0.7, -80.9, -11.7, -6.5, -0.3, 0.0]
    assert to(1, test["skill"], 100) == [0, 1.3, -108.3, -17.4, -3.7, -2.2, -1.9]
    assert (study.findings["chosen_model"], round(study.values["test_skill"], 3)) == ("Logistic", 0.013)


def test_the_pattern_of_bias_and_variance(study):
    """These figures are random, the noise among them: which 500 days were scored is not published."""
    errors, noise = study.tables["07_bias_variance"], study.values["noise"]
    assert noise == pytest.approx(0.0688, abs=0.005)  # two standard errors of a draw of 500 days
    for size in (1500, 15_000):
        for k in (1, 5, 25, 100, 400):
            assert errors.row(size=size, model=f"knn_{k}")["variance"] == pytest.approx(noise / k, rel=0.12)
    assert study.findings["best_in_small_simulation"] == study.findings["best_in_large_simulation"] == "k = 100"
    small, large = errors.where(model="logistic").rows
    assert 7 < small["variance"] / large["variance"] < 13
    assert small["bias_squared"] == pytest.approx(large["bias_squared"], rel=0.1)
    assert 0.0039 < large["bias_squared"] < 0.0062


def test_decisions(study):
    search, best = study.tables["08_thresholds_validation"].where(cost_ratio=10), study.tables["08b_chosen_thresholds"]
    assert [search.row(threshold=level)["cost"] for level in (0.09, 0.10, 0.11)] == [427, 401, 458]
    assert round(study.values["median_probability"], 3) == 0.094
    assert (best["threshold"], best["alarms"]) == ([0.2, 0.1, 0.01], ["never", "sometimes", "always"])
    assert (study.values["chosen_threshold"], study.findings["threshold_choice"]) == (0.1, "fragile")
    rules = study.tables["09b_test_confusion"]
    assert [[row[name] for name in ("caught", "false_alarms", "missed", "quiet", "cost")] for row in rules.rows] == [
        [0, 0, 55, 444, 550],
        [55, 444, 0, 0, 444],
        [0, 0, 55, 444, 550],
        [34, 247, 21, 197, 457],
        [28, 149, 27, 295, 419],
    ]
    assert to(3, rules["accuracy"]) == [0.890, 0.110, 0.890, 0.463, 0.647]
    assert round(rules.row(rule="break_even")["threshold"], 3) == 0.091
    assert rules.row(rule="chosen")["saving"] == 25
    assert rules.row(rule="chosen")["saving_se"] == pytest.approx(55, rel=0.1)  # random
    assert study.findings["cost_saving"] == "not distinguishable from zero"
