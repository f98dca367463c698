import pytest
from msgspec.structs import replace

from riskbrief.report.figures.export import draw_chapter
from riskbrief.report.formats import percent
from tests.support.documents import altered, text_of
from tests.support.networks import network_results, own_context, panel_context, shortest_context


def text(context=own_context, **changes):
    return text_of(altered(network_results(context), "network", **changes))


@pytest.mark.parametrize(
    ("finding", "words"),
    [
        ("lower loss", "Over 299 days, the quantile network had a lower pinball loss than the cluster network."),
        ("higher loss", "had a higher pinball loss than the cluster network."),
        ("cannot be told apart", "the quantile network cannot be told apart from the cluster network."),
        ("not tested", "too little to compare them on."),
    ],
)
def test_the_opening_follows_the_test_between_the_networks(finding, words):
    assert words in text(findings={"series_contest": finding})


@pytest.mark.parametrize(
    ("count", "word"), list(enumerate(["none in full", "one in full", "two in full", "all three"]))
)
def test_the_claims_that_hold_are_counted(count, word):
    words = text(values={"quantile_net_claims_held": count, "cluster_net_claims_held": 2})
    assert f"The quantile network bears out {word}, and the cluster network two in full." in words


@pytest.mark.parametrize(
    ("finding", "words"),
    [
        ("lower loss", "had a lower pinball loss than EWMA"),
        ("higher loss", "had a higher pinball loss than EWMA"),
        ("cannot be told apart", "cannot be told apart from EWMA"),
        ("not tested", "allow no test against EWMA"),
    ],
)
def test_the_panel_study_follows_the_test_against_ewma(finding, words):
    assert words in text(panel_context, findings={"panel_contest": finding})


def test_the_panel_is_mentioned_only_where_there_is_one():
    assert "panel" not in text().lower()
    assert "answers here is this series’ latest" in text()
    assert "on 3 assets pooled" in text(panel_context)
    assert "answers here is the panel’s" in text(panel_context)


def test_sampled_rows_and_unused_assets_are_declared():
    plain, declared = text(panel_context), text(panel_context, values={"panel_sampled": 1, "panel_assets_left_out": 2})
    for words in ("a random sample", "No usable row came from"):
        assert words in declared
        assert words not in plain


def test_the_recipe_s_score_is_printed_with_its_crossing_share():
    row = network_results(panel_context).chapters["network"].tables["network_scores"].rows[2]
    skills = [percent(row[name], sign=True, unit=False) for name in ("skill_1", "skill_5")]
    hits = [percent(row[name], 2, unit=False) for name in ("hit_rate_1", "hit_rate_5")]
    cells = ["Panel", "Cluster network", f"{row['rows']:,}", *skills, *hits, percent(row["crossing_share"], unit=False)]
    assert f"| {' | '.join(cells)} |" in text(panel_context)


def test_the_notice_appears_only_outside_the_training_range():
    inside, outside = text(findings={"inputs": "inside"}), text(findings={"inputs": "outside"})
    assert ("lies inside the range" in inside, "lie outside the range" in inside) == (True, False)
    assert ("lies inside the range" in outside, "lie outside the range" in outside) == (False, True)


@pytest.mark.parametrize("claim", ["levels", "shaky", "horizon"])
def test_each_claim_gets_each_network_s_own_verdict(claim):
    findings = {f"{model}_{each}": "holds" for model in ("cluster_net", "quantile_net") for each in ("levels", "shaky")}
    findings |= {"cluster_net_horizon": "holds", "quantile_net_horizon": "holds"}
    words = text(findings=findings | {f"cluster_net_{claim}": "does not hold", f"quantile_net_{claim}": "mostly holds"})
    start = {"levels": "| Outcomes grow", "shaky": "| Shaky inputs", "horizon": "| Risk grows"}[claim]
    cells = words[words.index(start) :].split(" | ")
    assert (cells[2], cells[4][:12]) == ("Does not hold", "Mostly holds")


@pytest.mark.parametrize("lowest", [-0.01, 0.01])
def test_a_negative_var_of_one_seed_is_explained(lowest):
    risks = network_results(own_context).chapters["network"].tables["network_risks"]
    risks = replace(risks, columns=risks.columns | {"lowest_var_99": [lowest] * 2})
    assert ("network (a negative VaR is a gain). Seeds" in text(tables={"network_risks": risks})) == (lowest < 0)


def test_the_shortest_history_prints_no_scores():
    assert "too little to compare them on." in text(shortest_context)
    assert "forecast for each day" not in text(shortest_context)
    assert "network-fan" not in draw_chapter(network_results(shortest_context), "network")
    assert "Skill" not in text(shortest_context)
