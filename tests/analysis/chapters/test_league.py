from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import brier_score_loss, mean_pinball_loss

from riskbrief.analysis.models import MODELS
from tests.support.scored import scored_context, with_losses, with_model

VAR_LEVELS = {"var_99": 0.01, "var_975": 0.025, "var_95": 0.05}
CONTEXT = scored_context()


def test_the_forecasts_table_has_a_row_for_each_model_and_day():
    table, forecasts = CONTEXT.chapter("league").tables["forecasts"], CONTEXT.forecasts
    assert ",".join(table.columns) == "date,target_date,model,var_99,var_975,var_95,es_975,p_loss,realized"
    assert len(set(zip(table["date"], table["model"], strict=True))) == len(table["date"]) == 601 * (len(MODELS) + 1)
    rows, ewma = table.where(model="ewma"), forecasts.models["ewma"]
    for name, expected in ewma.numbers.items():
        assert rows[name] == pytest.approx(expected)
    assert rows["realized"][:-1] == pytest.approx(forecasts.chances.realized)
    assert rows["target_date"][:-1] == rows["date"][1:]
    assert (rows["target_date"][-1], rows["realized"][-1]) == (CONTEXT.inputs.target_date.isoformat(), None)


def test_the_logistic_regression_gives_a_probability_only():
    tables = CONTEXT.chapter("league").tables
    rows = tables["forecasts"].where(model="logistic")
    assert (set(rows["var_99"]), set(rows["es_975"]), set(rows["p_loss"])) == ({None}, {None}, {0.15})
    assert "logistic" in tables["brier_skill"]["model"]
    without = scored_context(99, logistic=False).chapter("league").tables
    assert without["brier_skill"]["model"] == list(MODELS)


def test_gain_and_skill_match_scikit_learn():
    forecasts, tables = CONTEXT.forecasts, CONTEXT.chapter("league").tables

    def loss(model, name):
        return mean_pinball_loss(
            forecasts.chances.realized, -forecasts.models[model].numbers[name][:-1], alpha=VAR_LEVELS[name]
        )

    gains = [1 - loss("ewma", name) / loss("garch_t", name) for name in VAR_LEVELS]
    row = tables["standings"].row(model="ewma")
    assert [*tables["level_scores"].where(model="ewma")["gain"], row["mean_gain"]] == pytest.approx(
        [*gains, np.mean(gains)]
    )
    assert tables["cumulative_gain"].where(model="ewma")["gain"][-1] == pytest.approx(np.mean(gains))
    chances = forecasts.models["ewma"].numbers["p_loss"], forecasts.base_rate
    own, base = (brier_score_loss(forecasts.chances.realized < -0.01, chance[:-1]) for chance in chances)
    assert tables["brier_skill"].row(model="ewma")["brier_skill"] == pytest.approx(1 - own / base)


@pytest.mark.parametrize(
    ("scales", "findings"),
    [
        ({}, {"headline_against_benchmark": "cannot be told apart", "confidence_set": "includes the headline"}),
        ({"garch_t": 2}, {"headline_against_benchmark": "lower loss", "gains": "implausibly large"}),
        ({"headline": 2}, {"headline_against_benchmark": "higher loss", "confidence_set": "excludes the headline"}),
    ],
)
def test_findings_follow_the_scores(scales, findings):
    assert findings.items() <= scored_context(scales=scales).chapter("league").findings.items()


def test_a_wild_model_leaves_the_chart_but_the_headline_never_does():
    chapter = scored_context(300, scales={"cluster_net": 30}).chapter("league")
    assert chapter.tables["off_chart"]["model"] == ["cluster_net"]
    assert chapter.values["chart_floor"] > -1 > chapter.tables["standings"].row(model="cluster_net")["mean_gain"]
    assert scored_context(300, scales={"headline": 30}).chapter("league").tables["off_chart"].rows == []


def test_a_model_that_forecasts_gains_in_its_tail_gets_reasons_for_its_nulls():
    context = scored_context(300)
    sound = context.forecasts.models["ewma"]
    gains = {name: -sound.numbers[name] for name in VAR_LEVELS} | {"es_975": -sound.numbers["es_975"] / 2}
    broken = replace(sound, numbers=sound.numbers | gains)
    standings = with_model(context, "ewma", broken).chapter("league").tables["standings"]
    assert (standings["model"][-1], standings["fz0"][-1]) == ("ewma", None)
    assert "not a loss" in standings.undefined["fz0"]


@pytest.mark.parametrize("on", [[], [7], range(300)])
def test_none_one_or_only_exceptions_are_scored(on):
    standings = scored_context(realized=with_losses(300, on)).chapter("league").tables["level_scores"]
    assert standings.where(measure="var_99")["hit_rate"] == pytest.approx([len(on) / 300] * len(MODELS))


def test_a_short_history_keeps_its_forecasts_and_claims_no_difference():
    one, some = scored_context(1).chapter("league"), scored_context(99, scales={"garch_t": 3}).chapter("league")
    assert "this history gives 1" in one.missing
    assert len(one.tables["forecasts"].where(model="headline").rows) == 2
    assert some.findings["headline_against_benchmark"] == some.findings["confidence_set"] == "not tested"
