import math

from msgspec.structs import replace

from riskbrief.analysis.context import Context
from riskbrief.analysis.layouts import LAYOUTS
from riskbrief.analysis.results import Chapter
from riskbrief.report.document.compose import compose
from riskbrief.report.document.model import Facts
from tests.support.changes import FITTER, cut, printed, with_close
from tests.support.documents import results_of
from tests.support.markets import inputs_of, invented_market

PRICES, IMPLIED = invented_market(1300)  # ends on 28 June 2024
YESTERDAY = cut(PRICES, stop=-1)


def block(old, new):
    """The lines of the block, with the other chapters stood in for by what `new` printed."""
    inputs = inputs_of(new.prices, implied=new.implied, settings=new.settings, code=new.code, previous=old)
    context = Context(inputs, FITTER)
    context.chapters = dict.fromkeys(set(LAYOUTS["series"].chapters) - {"since"}, Chapter())
    context.chapters["summary"] = Chapter(values=new.headline)
    for name, word in new.findings.items():
        chapter, finding = name.split(".")
        found = context.chapters.get(chapter, Chapter())
        context.chapters[chapter] = replace(found, findings=found.findings | {finding: word})
    results = results_of(context, "since")
    assert results.chapters["since"].findings == {}
    parts = compose(results).parts
    assert all(isinstance(part, Facts) for part in parts)
    return dict(fact for part in parts for fact in part.facts)


def flipped(names, **options):
    old, new = (printed(PRICES, findings=dict.fromkeys(names, word), **options) for word in ("a", "b"))
    return block(old, new).get("Also changed")


def percent(edition):
    return f"{1 - math.exp(-edition.headline['var_99']):.2%}"


def test_nothing_is_printed_without_an_earlier_edition():
    assert block(None, printed(PRICES)) == {}


def test_a_rise_with_its_one_cause():
    old, new = printed(YESTERDAY), printed(with_close(PRICES, -1, 0.95))
    assert block(old, new) == {
        "Why risk moved": f"The 99% VaR rose from {percent(old)} on 27 Jun 2024 to {percent(new)}: "
        f"the price fell {1 - new.prices.closes[-1] / old.prices.closes[-1]:.1%}. No conclusion changed."
    }


def test_the_largest_cause_comes_first():
    old, new = printed(YESTERDAY, cut(IMPLIED, stop=-2)), printed(PRICES, with_close(IMPLIED, -2, 0.2))
    text = block(old, new)["Why risk moved"]
    assert "VaR fell from" in text
    assert text.index("implied volatility had fallen to") < text.index("points), and the price ")


def test_no_more_than_three_causes_are_named():
    old = printed(cut(PRICES, -700, -30), IMPLIED)
    text = block(old, printed(with_close(cut(PRICES, -400), -32, 0.9), IMPLIED))["Why risk moved"]
    assert text.partition(", mainly because ")[2].count("(") == 3


def test_an_unchanged_number_names_no_cause():
    same = printed(PRICES)
    assert block(same, same)["Why risk moved"].startswith(f"The 99% VaR is {percent(same)}, as on 28 Jun 2024. No")


def test_revised_closes_are_told_even_when_they_move_nothing():
    old, once = printed(YESTERDAY), with_close(PRICES, 1, 1.01)
    assert "The close of 9 Jul 2019 was revised." in block(old, printed(once))["Why risk moved"]
    twice = printed(with_close(once, -2, 1.01))
    assert "2 closes were revised, the last of 27 Jun 2024." in block(old, twice)["Why risk moved"]


def test_a_remainder_is_not_hidden():
    new = printed(PRICES)
    assert ": for no known cause." in block(replace(new, headline={"var_99": 0.5}), new)["Why risk moved"]


def test_flips_are_capped_with_the_gravest_first():
    names = ["data_checks.history", "summary.limit", "summary.traffic_light", "exceptions.shortfall"]
    assert flipped(names) == "Backtest: was “a”, now “b”. Limit: was “a”, now “b”. And 2 more."


def test_day_to_day_findings_are_not_news():
    assert (
        flipped(["summary.direction", "summary.last_day", "summary.attention", "exceptions.zone", "study.last_day"])
        is None
    )


def test_no_conclusion_is_said_to_be_unchanged_where_the_diff_lists_one():
    old, new = (printed(PRICES, findings={"study.last_day": code}) for code in ("alarm", "no alarm"))
    assert "No conclusion changed" not in block(old, new)["Why risk moved"]


def test_findings_about_the_models_are_left_to_the_diff():
    assert flipped(["returns.tails", "study.chosen_model", "summary.traffic_light"]) == "Backtest: was “a”, now “b”."


def test_a_first_verdict_is_not_a_change_of_mind():
    old, new = (printed(PRICES, findings={"exceptions.shortfall": word}) for word in ("not tested", "understated"))
    assert "Also changed" not in block(old, new)


def test_a_finding_on_one_side_only_is_not_a_flip():
    old = printed(PRICES, findings={"retired.verdict": "a", "summary.limit": "none"})
    new = printed(PRICES, findings={"summary.limit": "none", "summary.invented": "b"})
    assert "Also changed" not in block(old, new)
