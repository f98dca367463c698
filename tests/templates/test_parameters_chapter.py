from functools import cache

import pytest

from riskbrief.analysis.chapters.parameters import half_life
from riskbrief.analysis.context import Context
from riskbrief.analysis.inputs import Prices
from riskbrief.report.figures.parameters import parameters
from tests.support.documents import altered, results_of, text_of
from tests.support.forecasts import FITTER
from tests.support.markets import inputs_of, invented_market

PRICES, IMPLIED = invented_market(1060)


@cache
def usual():
    context = Context(inputs_of(PRICES, implied=IMPLIED), FITTER)
    return context, results_of(context, "parameters")


@cache
def flat():
    return results_of(Context(inputs_of(Prices(PRICES.dates, (100.0,) * 1060)), FITTER), "parameters")


def test_every_refit_is_listed_under_its_date():
    context, results = usual()
    listed = results.chapters["parameters"].tables["parameters"].where(model="gjr_t", parameter="gamma")
    assert listed["date"] == ["2024-04-08", "2024-05-01", "2024-06-03"]
    assert listed["value"] == pytest.approx([fit.parameters["gamma"] for fit in context.forecasts.models["gjr_t"].fits])


def test_without_failures_it_says_so_and_prints_no_table():
    text = text_of(usual()[1])
    assert "No model’s fit failed." in text
    assert "last refitted on 3 June 2024. In that fit," in text
    assert "Failed fits" not in text


def test_failed_fits_are_listed_with_what_was_used():
    chapter, text = flat().chapters["parameters"], text_of(flat())
    assert chapter.tables["failed_fits"].where(model="garch_t")["date"] == ["2024-04-08", "2024-05-01", "2024-06-03"]
    assert sum(chapter.tables["failure_kinds"]["fits"]) == chapter.values["failed_fits"]
    assert "failed, but not the one behind the forecast on page one" in text
    assert "With the standard parameters that stood in," in text
    assert "| GARCH-t, GJR-t and Blend-t: the price did not move; standard parameters were used" in text
    assert "variance) | 9 | 8 Apr 2024 | 3 Jun 2024 |" in text
    assert "| Logistic regression: the fit window held no large loss; the regression was left out | 3 |" in text


def test_an_old_failure_is_told_apart_from_today_s():
    results = altered(flat(), "parameters", findings={"headline_fit": "fitted"}, values={"failed_fits": 1})
    assert "1 fit failed, but not the one behind the forecast on page one." in text_of(results)


@pytest.mark.parametrize(("days", "words"), [(12.34, "to halve in 12.3 trading days"), (None, "not expected to fade")])
def test_persistence_is_put_in_words(days, words):
    assert words in text_of(altered(usual()[1], "parameters", values={"half_life": days}))


def test_a_single_fit_has_no_chart():
    once = altered(usual()[1], "parameters", values={"refits": 1})
    assert parameters(once) is None
    assert ["allows one fit only" in text_of(each) for each in (once, usual()[1])] == [True, False]


def test_half_life():
    assert [half_life(0), half_life(0.5), half_life(0.5**0.1)] == pytest.approx([0, 1, 10])


def test_the_chart_draws_the_implied_width_only_where_there_is_one():
    assert [len(axes.lines) for axes in parameters(usual()[1]).axes] == [2, 3, 2, 2]
    assert [len(axes.lines) for axes in parameters(flat()).axes] == [2, 3, 2, 1]
