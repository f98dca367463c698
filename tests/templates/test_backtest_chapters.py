"""The words and charts of the chapters on exceptions, the record as issued, the league, calibration and worst days."""

import re
from functools import cache

import numpy as np
import pytest
from pypdf import PdfReader
from msgspec.structs import replace

from analysis.context import Context
from analysis.inputs import Prices
from report.figures.export import draw_chapter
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
        "too many exceptions": "too many exceptions",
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
        "cannot be told apart": "the two cannot be told apart",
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
        "excludes the headline": "not among them",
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
        "beyond the VaR": "%: beyond the headline",
        "within the VaR": "%: within the headline",
        "before the forecasts": "too early in the window",
        "no loss": "No day in this window had a loss",
    },
    ("issued", "record"): {
        "scored": "that earlier editions printed had",
        "none scored yet": "No issued forecast has an outcome",
        "none issued yet": "no record to score yet",
    },
    ("issued", "zone"): {zone: f"in the {zone} zone" for zone in ("green", "amber", "red")},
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
        (300, range(300), ["had 250 exceptions", "over 10,000", "not yet", "below the window’s high"], 4),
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
    for name in ("league", "calibration"):
        (chart,) = draw_chapter(whole, name).values()
        assert "Newcomer" in chart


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
