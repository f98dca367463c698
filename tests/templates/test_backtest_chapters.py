"""The words and charts of the chapters on exceptions, the record as issued, the league, calibration and worst days."""

import re
from functools import cache

import numpy as np
import pytest
from msgspec.structs import replace
from pypdf import PdfReader

from riskbrief.analysis.context import Context
from riskbrief.analysis.inputs import Prices
from riskbrief.report.figures.calibration import diagrams
from riskbrief.report.figures.export import draw_chapter
from tests.support.documents import altered, preview, results_of, text_of
from tests.support.markets import inputs_of, weekdays
from tests.support.scored import issued_on, scored_context, with_losses

CHAPTERS = ("exceptions", "issued", "league", "calibration", "worst_days")
CONTEXT = scored_context(300, issued=issued_on(scored_context(300), range(280, 300)))

# For each finding, the words that each of its values alone must bring.
BRANCHES = {
    ("exceptions", "zone"): {zone: f"traffic light is {zone}" for zone in ("green", "amber", "red")},
    ("exceptions", "monitor"): {"quiet": "has stayed below that level", "alert": "has raised an alert"},
    ("exceptions", "coverage"): {
        "not rejected": "rate of 1% is not rejected",
        "too many exceptions": "the tests find too many exceptions",
        "too few exceptions": "too few exceptions",
    },
    ("exceptions", "independence"): {"rejected": "next is **rejected**", "not rejected": "next is not rejected"},
    ("exceptions", "shortfall"): {
        "understated": "than the ES allowed for",
        "not rejected": "ES is not rejected",
        "not tested": "cannot test the ES",
    },
    ("league", "headline_against_benchmark"): {
        "lower loss": "scored better",
        "higher loss": "scored worse",
        "cannot be told apart": "cannot be told apart from the benchmark",
        "not tested": "more than chance is not tested",
    },
    ("league", "headline_against_base_rate"): {
        "lower loss": "% is more than chance",
        "higher loss": "worse than the base rate",
        "cannot be told apart": "apart from the base rate",
        "not tested": "% is not tested",
    },
    ("league", "confidence_set"): {
        "includes the headline": None,
        "excludes the headline": "not in the set",
        "not tested": "may well be chance",
    },
    ("league", "lowest_loss"): {"headline": "loss is that of the headline.", "ewma": "loss is that of EWMA."},
    ("league", "gains"): {"plausible": None, "implausibly large": "before believing it"},
    ("calibration", "calibration"): {"rejected": "is miscalibrated", "not rejected": "not rejected as a fair"},
    ("calibration", "alarms_against_base_rate"): {
        "lower loss": "a saving",
        "higher loss": "an extra cost",
        "the same alarms": "alarm on the same days",
        "cannot be told apart": "cannot be told apart",
        "not tested": "is not tested",
    },
    ("worst_days", "worst_day"): {
        "beyond the VaR": "%, beyond the headline",
        "within the VaR": "%, within the headline",
        "before the forecasts": None,
        "no loss": "No day in this window had a loss",
    },
    ("issued", "record"): {
        "scored": "that earlier editions printed had",
        "none scored yet": "No issued forecast has an outcome",
        "none issued yet": "no record to score yet",
    },
    ("issued", "recomputed"): {
        "the same": "within half a basis point",
        "differs": "differs from the printed one",
        "not compared": "nothing to compare",
    },
}


@cache
def results(chapter):
    return results_of(CONTEXT, chapter)


@pytest.mark.parametrize(("chapter", "finding"), BRANCHES)
def test_each_finding_chooses_its_own_words(chapter, finding):
    branches = BRANCHES[chapter, finding]
    for value, words in branches.items():
        text = text_of(altered(results(chapter), chapter, findings={finding: value}))
        assert [each for each in branches.values() if each and each in text] == ([words] if words else [])


def test_every_finding_has_its_branches_listed():
    assert {(name, finding) for name in CHAPTERS for finding in results(name).chapters[name].findings} == set(BRANCHES)


@pytest.mark.parametrize(
    ("days", "on", "words", "charts"),
    [
        (1, [], ["Not in this edition: testing the forecasts needs 70 scored days", "No day with a forecast had"], 1),
        (99, [5], ["no rolling count yet", "leaves it in 157 trading days", "Testing the differences needs 250"], 4),
        (300, [], ["had 0 exceptions", "The last close is the window’s high", "0 of the 300 scored days"], 4),
        (
            300,
            range(300),
            ["had 250 exceptions", "over 10,000", "not yet", "may not be over", "below the window’s high"],
            4,
        ),
    ],
)
def test_short_and_extreme_histories_are_worded_and_drawn(days, on, words, charts):
    whole = results_of(scored_context(realized=with_losses(days, on)), *CHAPTERS)
    text = text_of(whole)
    assert [each for each in words if each not in text] == []
    assert sum(len(draw_chapter(whole, name)) for name in CHAPTERS) == charts


def test_a_price_that_only_rises_has_no_worst_day():
    context = Context(inputs_of(Prices(weekdays(121), tuple(np.linspace(100, 200, 121).tolist()))))
    context.forecasts = scored_context(realized=with_losses(100, [])).forecasts
    rising = results_of(context, "worst_days")
    assert "No day in this window had a loss" in text_of(rising)
    assert draw_chapter(rising, "worst_days") == {}


def test_a_new_model_appears_in_every_table_and_chart_even_off_the_scale():
    whole = results_of(scored_context(300, scales={"new": 30}), "league", "calibration", "worst_days")
    whole = replace(whole, models=whole.models | {"new": "Newcomer"})
    text = text_of(whole)
    assert text.count("| Newcomer |") == 5
    assert "Newcomer fell below it" in text
    assert "Newcomer" in draw_chapter(whole, "league")["cumulative-gain"]
    murphy = whole.chapters["calibration"].tables["murphy"].where(model="new")["elementary_score"]
    assert murphy in [list(line.get_ydata()) for line in diagrams(whole).axes[1].lines]


def test_the_opening_names_every_fault_of_the_whole_history_or_none():
    sound = {"coverage": "not rejected", "independence": "not rejected", "shortfall": "not rejected"}
    faulty = {"coverage": "too few exceptions", "independence": "rejected", "shortfall": "understated"}
    assert "the tests find" not in text_of(altered(results("exceptions"), "exceptions", findings=sound))
    assert "find too few exceptions, exceptions that were not independent and an ES that was too low." in text_of(
        altered(results("exceptions"), "exceptions", findings=faulty)
    )


@pytest.mark.parametrize(
    ("days", "losses", "words"),
    [(1, [99], ["had 1 exception on the one day scored"]), (70, [], ["had no exception in the 70 days scored"])],
)
def test_the_record_as_issued_counts_its_exceptions(days, losses, words):
    realized = with_losses(100, losses)
    issued = issued_on(scored_context(realized=realized), range(100 - days, 100))
    text = text_of(results_of(scored_context(realized=realized, issued=issued), "issued"))
    assert [each for each in words if each not in text] == []


@pytest.mark.parametrize(
    ("days", "beyond", "early", "words"),
    [
        (6, 5, 5, ["on five of the six worst days that had a forecast", "Five of the six worst days came before it"]),
        (6, 6, 6, ["on each of the six worst days", "All the worst days came before it"]),
        (6, 0, 0, ["on none of the six worst days"]),
        (1, 1, 0, ["Only one day with a forecast had a loss, which went beyond"]),
        (1, 0, 0, ["Only one day with a forecast had a loss, which stayed within"]),
    ],
)
def test_the_worst_days_are_counted_in_words(days, beyond, early, words):
    values = {"worst_scored_days": days, "worst_scored_days_exceeded": beyond, "worst_days_without_forecast": early}
    text = text_of(altered(results("worst_days"), "worst_days", values=values))
    assert [each for each in words if each not in text] == []


def test_drawdowns_that_had_no_forecast_get_no_columns_of_dashes():
    falls = results("worst_days").chapters["worst_days"].tables["drawdowns"]
    for expected in (None, 1.5):
        changed = replace(falls, columns=falls.columns | {"expected": [expected] * len(falls.rows)})
        text = text_of(altered(results("worst_days"), "worst_days", tables={"drawdowns": changed}))
        assert ("At peak" in text) == bool(expected)


@pytest.mark.parametrize(
    ("rows", "backfilled", "words"),
    [
        (range(90, 100), False, "every trading day of this window has had its report"),
        ([95, 98, 99], False, "for 2 trading days of this window: 24 Jun 2024 to 25 Jun 2024."),
        (range(1, 100, 2), False, "most recently: 26 Jun 2024; 24 Jun 2024;"),
        ([], True, "will never count as issued"),
        ([], False, "From the next edition on"),
    ],
)
def test_gaps_and_backfills_are_told(rows, backfilled, words):
    context = scored_context(100, issued=issued_on(scored_context(100), rows), backfilled=backfilled)
    assert words in text_of(results_of(context, "issued"))


def test_120_exceptions_each_get_a_line_of_their_own_in_the_pdf(tmp_path):
    many = results_of(scored_context(realized=with_losses(600, range(0, 600, 5))), "exceptions")
    preview(many, tmp_path)
    text = "\n".join(page.extract_text() for page in PdfReader(tmp_path / "report.pdf").pages)
    rows = re.findall(r"^\s*(\d+ \w{3} \d{4}) +−8\.00(?: +\d\.\d\d){3} +(?:yes|no)$", text, re.MULTILINE)
    assert len(set(rows)) == 120
