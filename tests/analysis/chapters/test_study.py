import numpy as np
import pytest
from sklearn.metrics import brier_score_loss

from riskbrief.analysis.inputs import Prices
from riskbrief.analysis.market import market_of
from tests.support.markets import invented_prices
from tests.support.study import invented_study, prices_from, study_of, unfitted_study

BEFORE_THE_TEST = ("05_inference_coefficients", "06b_prediction_scores", "08_thresholds_validation")


def test_three_years_give_the_ten_tables_and_scores_that_scikit_learn_confirms():
    study = invented_study().chapters["study"]
    assert list(study.tables) == [
        *("03_dataset", "04_split_summary", "05_inference_coefficients", "06_predictions", "06b_prediction_scores"),
        *("07_bias_variance", "08_thresholds_validation", "08b_chosen_thresholds", "09_test_scores"),
        "09b_test_confusion",
    ]
    days = study.tables["06_predictions"].where(split="test")
    for score in study.tables["09_test_scores"].rows:
        assert score["brier"] == pytest.approx(brier_score_loss(days["large_loss"], days[score["model"]]))


def test_changing_the_test_labels_changes_no_choice():
    before = invented_study().chapters["study"]
    returns = market_of(invented_prices(756)).returns
    returns[-before.tables["04_split_summary"].row(split="test")["days"] :] *= -3
    after = study_of(prices_from(returns)).chapters["study"]
    assert after.tables["09_test_scores"] != before.tables["09_test_scores"]
    for name in ("chosen_model", "chosen_threshold", "significant_inputs", "threshold_choice"):
        assert after.findings[name] == before.findings[name]
    for name in BEFORE_THE_TEST:
        for column, cells in before.tables[name].columns.items():
            assert after.tables[name][column] == pytest.approx(cells)


def test_the_last_forecast_is_the_one_that_its_day_gets_as_a_row():
    longer = invented_prices(758)  # the same training rows, and one more test row
    today = study_of(Prices(longer.dates[:-1], longer.closes[:-1])).chapters["study"]
    tomorrow = study_of(longer).chapters["study"].tables["06_predictions"]
    assert today.values["last_probability"] == tomorrow[today.values["chosen_model"]][-1]


def test_the_same_seed_gives_the_same_results_and_another_changes_only_what_is_random():
    assert study_of(invented_prices(756)) == invented_study()
    tables, other = invented_study().chapters["study"].tables, study_of(invented_prices(756), seed=1).chapters["study"]
    changed = {name[:3] for name in tables if tables[name] != other.tables[name]}
    assert changed == {"05_", "06b", "07_", "09_", "09b"}


def test_a_regression_without_a_fit_and_a_k_above_the_training_rows_are_left_out_and_named():
    study = unfitted_study().chapters["study"]
    assert study.findings["logistic_fit"] == "failed"
    assert "separate" in study.tables["05_inference_coefficients"].undefined["coefficient"]
    assert study.tables["09_test_scores"]["model"] == ["base_rate", "knn_5"]
    assert study.values["omitted_neighbours"] == "300, 900"


def test_settings_reach_every_step():
    settings = {"loss_threshold": -0.005, "cost_ratio": 2.5, "cost_ratios": (4,), "split": (0.5, 0.7)}
    tables = study_of(invented_prices(421), neighbours=(999,), **settings).chapters["study"].tables
    assert tables["04_split_summary"]["days"] == [199, 80, 120]
    assert tables["03_dataset"]["large_loss"] == (np.array(tables["03_dataset"]["next_return"]) < -0.005).tolist()
    assert tables["08b_chosen_thresholds"]["cost_ratio"] == [2.5, 4]
    assert tables["07_bias_variance"]["model"] == ["logistic"] * 2
    never = tables["09b_test_confusion"].row(rule="never")
    assert never["cost"] == 2.5 * never["missed"]


def test_a_slip_of_the_decimal_point_does_not_stop_the_fit():
    prices = invented_prices(500)
    closes = tuple(close * (100 if day == 150 else 1) for day, close in enumerate(prices.closes))
    assert study_of(Prices(prices.dates, closes)).chapters["study"].findings["logistic_fit"] == "converged"
