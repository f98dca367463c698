import numpy as np
import pytest

from riskbrief.analysis.context import Context
from riskbrief.analysis.inputs import Prices
from riskbrief.analysis.network.panel import split_panel
from riskbrief.analysis.network.scoring import NETWORKS, panel_sample
from riskbrief.report.figures.export import draw_chapter
from riskbrief.report.sources.demo import demo_panel
from tests.support.documents import results_of, text_of
from tests.support.forecasts import FITTER
from tests.support.markets import inputs_of, invented_prices, weekdays
from tests.support.networks import closes_of, network_results, own_context, panel_context


def tables_of(context):
    return network_results(context).chapters["network"].tables


@pytest.mark.parametrize("name", NETWORKS)
def test_tomorrow_s_figures_are_those_of_the_walk_forward(name):
    tables, var_99 = tables_of(own_context), own_context().forecasts.models[name].numbers["var_99"][-1]
    risks = tables["network_risks"].row(model=name)
    curve = tables["network_curves"].row(model=name, inputs="latest", horizon=1, level=0.01)
    assert -risks["quantile_1"] == -curve["quantile"] == pytest.approx(var_99)
    assert risks["lowest_var_99"] <= -risks["quantile_1"] <= risks["highest_var_99"]
    assert risks["lowest_var_99"] < risks["highest_var_99"]


def test_the_fan_pairs_each_forecast_with_the_return_of_its_target_day():
    fan, context = tables_of(own_context)["network_fan"], own_context()
    assert fan["target_date"][-2:] == [str(context.market.dates[-1]), str(context.inputs.target_date)]
    assert fan["realized"][-2:] == [pytest.approx(context.market.returns[-1]), None]
    np.testing.assert_allclose(fan["quantile_1"], -context.forecasts.models["quantile_net"].numbers["var_99"][-250:])


def test_the_clusters_hold_every_training_row():
    chapter = network_results(own_context).chapters["network"]
    sizes = chapter.tables["network_clusters"]["rows"]
    assert (len(sizes), sum(sizes)) == (10, chapter.values["training_rows"])


def test_a_panel_trains_the_chapter_s_networks_and_leaves_the_forecasts_alone():
    own, pooled = tables_of(own_context), tables_of(panel_context)
    assert pooled["network_fan"] == own["network_fan"]
    assert pooled["network_scores"].where(sample="series") == own["network_scores"]
    values = network_results(panel_context).chapters["network"].values
    assert sum(pooled["network_clusters"]["rows"]) == values["panel_training_rows"]
    assert (values["panel_training_to"], values["panel_unseen_from"]) == ("2022-12-30", "2023-01-02")


def test_a_crash_beyond_anything_in_training_is_outside():
    assert network_results(own_context).chapters["network"].findings["inputs"] == "inside"
    prices = invented_prices(301)
    crashed = Prices(prices.dates, (*prices.closes[:-1], 0.8 * prices.closes[-2]))
    results = results_of(Context(inputs_of(crashed), FITTER), "network")
    assert results.chapters["network"].findings["inputs"] == "outside"
    assert "return_1" in results.chapters["network"].tables["network_inputs"].where(inside=False)["input"]
    assert "its answers are extrapolations" in text_of(results)


def test_a_price_that_never_moves_gives_a_whole_chapter():
    results = results_of(Context(inputs_of(Prices(weekdays(301), closes_of(np.zeros(300)))), FITTER), "network")
    assert results.chapters["network"].tables["network_clusters"]["cluster"] == [1]
    assert results.chapters["network"].findings["cluster_net_shaky"] == "does not hold"
    assert "the mean inputs of 1 cluster " in text_of(results)
    assert set(draw_chapter(results, "network")) == {"network-clusters", "network-answers"}


def test_the_demo_panel_gives_the_figures_of_an_independent_trial_for_ewma():
    sample = panel_sample(split_panel(demo_panel(), (1,)), {})
    scores = sample.scores("ewma_empirical")
    assert scores["rows"] == 10_020
    assert [scores[name] for name in ("skill_1", "skill_5", "hit_rate_1")] == pytest.approx(
        [0.160, 0.117, 0.007], abs=0.0005
    )
