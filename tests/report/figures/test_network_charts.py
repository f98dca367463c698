import numpy as np

from riskbrief.report.figures.network import answers, clusters, fan
from riskbrief.report.formats import percent
from tests.support.networks import network_results, own_context


def table(name):
    return network_results(own_context).chapters["network"].tables[f"network_{name}"]


def test_the_fan_shows_the_returns_and_the_recipe_s_quantile():
    dots, line = fan(network_results(own_context)).axes[0].lines
    np.testing.assert_array_equal(dots.get_ydata()[:-1], table("fan")["realized"][:-1])
    np.testing.assert_array_equal(line.get_ydata(), table("fan")["cluster_net_quantile_1"])


def test_each_cluster_reads_from_its_earliest_return_to_its_latest():
    texts = clusters(network_results(own_context)).axes[0].texts
    first = sorted((text.get_position(), text.get_text()) for text in texts if text.get_position()[1] == 1)
    row = table("clusters").row(cluster=1)
    assert [text for _, text in first] == [percent(row[f"return_{lag}"], unit=False) for lag in (5, 4, 3, 2, 1)]


def test_each_network_has_a_row_of_panels_on_the_other_s_scale():
    panels = answers(network_results(own_context)).axes
    for model, axes in (("cluster_net", panels[2]), ("quantile_net", panels[5])):
        ten_days = table("curves").where(model=model, inputs="latest", horizon=10)
        assert {text.get_text() for text in axes.texts} == {"1 day", "5 days", "10 days"}
        np.testing.assert_array_equal(axes.lines[2].get_ydata(), ten_days["quantile"])
    assert panels[2].get_ylim() == panels[5].get_ylim()
