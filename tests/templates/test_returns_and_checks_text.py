import numpy as np
import pytest

from riskbrief.analysis.inputs import Prices, Source
from riskbrief.analysis.market import market_of
from tests.support.documents import altered, results_of, text_of
from tests.support.markets import inputs_of, invented_market, invented_prices
from tests.support.study import prices_from


@pytest.mark.parametrize(
    ("tails", "clustering", "sentences"),
    [
        ("fat", "present", ["more common than a normal curve allows, and large moves come in", "understate", "relies"]),
        ("thin", "not detected", ["rarer than a normal curve expects, and no clustering", "smoothed", "no evidence"]),
        ("not distinguishable from normal", "present", ["cannot be told apart", "within the reach of chance"]),
    ],
)
def test_the_words_on_returns_follow_the_findings(tails, clustering, sentences):
    results = results_of(inputs_of(invented_prices(400)), "returns")
    text = text_of(altered(results, "returns", findings={"tails": tails, "clustering": clustering}))
    assert [sentence for sentence in sentences if sentence not in text] == []


def test_returns_of_one_size_have_no_measure_of_clustering():
    text = text_of(results_of(inputs_of(prices_from([0.01, -0.01] * 200)), "returns"))
    assert "cannot be measured, because every return has the same size" in text


def checks_text(prices, **fields):
    return text_of(results_of(inputs_of(prices, **fields), "data_checks"))


def test_clean_data_names_what_was_read():
    prices, implied = invented_market(2600)
    text = checks_text(prices, implied=implied, source=Source(kind="fred", name="ABC"))
    assert "No suspect jump, flat run or hole" in text
    assert "the FRED series ABC." in text
    assert "the file implied.csv, column “Close”, and covers all 2,599 days" in text
    assert "short" not in text


@pytest.mark.parametrize(
    ("calendar", "words"),
    [("weekdays", "holidays are not known"), ("every day", "Every day is a trading"), ("NYSE", "the NYSE calendar")],
)
def test_the_calendar_and_a_partial_implied_volatility_are_put_in_words(calendar, words):
    prices, implied = invented_market(400)
    text = checks_text(prices, calendar=calendar, implied=Prices(implied.dates[-9:], implied.closes[-9:]))
    assert words in text
    assert "covers 9 of the 399 days" in text


def test_each_kind_of_flag_and_a_short_window_are_put_in_words():
    returns = market_of(invented_prices(400)).returns
    returns[50], returns[100:105] = np.log(0.5), 0
    prices = prices_from(returns)
    text = checks_text(Prices(*(column[:200] + column[210:] for column in (prices.dates, prices.closes))))
    assert "doubtful in 3 places, and were used as they stand. The window is short: 1.5 years" in text
    for seen in ("The close is 0.5 times the one before", "6 identical closes", "10 trading days without a close"):
        assert seen in text
    assert "No implied volatility was read" in text


def test_many_flags_are_cut_to_the_latest():
    text = checks_text(prices_from(([0.01, -0.02] * 10 + [0] * 5) * 20))
    assert text.count("| Flat |") == 6
    assert "The latest 6 of 20" in text
