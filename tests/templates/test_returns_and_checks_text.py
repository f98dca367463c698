import numpy as np
import pytest

from riskbrief.analysis.inputs import Correction, Prices, Source
from riskbrief.analysis.market import market_of
from riskbrief.report.document.jinja import environment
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
    text = checks_text(prices, calendar=calendar, implied=Prices(implied.dates[-10:-1], implied.closes[-10:-1]))
    assert words in text
    assert "covers 9 of the 399 days" in text


def test_each_kind_of_flag_and_a_short_window_are_put_in_words():
    returns = market_of(invented_prices(400)).returns
    returns[50], returns[100:105] = np.log(0.5), 0
    prices = prices_from(returns)
    text = checks_text(Prices(*(column[:200] + column[210:] for column in (prices.dates, prices.closes))))
    assert "doubtful in 2 places, and were used as they stand. The window is short: 1.5 years" in text
    for seen in (
        "Yes | A close 0.5 times the one before",
        "No | The same close 6 times",
        "No close for 10 trading days",
    ):
        assert seen in text
    assert "No implied volatility was read" in text


def test_many_flags_are_cut_to_the_latest():
    text = checks_text(prices_from(([0.01, -0.02] * 10 + [0] * 5) * 20))
    assert text.count("| The same close") == 6
    assert "The latest 6 of 20" in text


def test_corrections_are_listed_and_days_without_trading_counted():
    prices = invented_prices(400)
    kinds = {"split": 0.5, "payout": 0.9, "previous_close": 0.98, "no_trading": 1, "intraday": 1, "left_out": 1}
    corrections = tuple(Correction(prices.dates[9], kind, factor, kind == "left_out") for kind, factor in kinds.items())
    text = checks_text(prices, corrections=corrections)
    for words in ("left out 1 day without trading", "File | Earlier closes were multiplied by 0.5, for a split"):
        assert words in text
    assert "Settings | The close was left out" in text
    assert "it is no close" in text


def notice(returns):
    results = results_of(inputs_of(prices_from(returns)), "summary", "data_checks")
    text = environment("text").from_string('{% from "_doubts.j2" import doubt_sentence %}{{ doubt_sentence(r) }}')
    return text.render(r=results), results.chapters


def test_the_notice_gives_the_var_with_and_without_the_doubt_and_how_to_settle_it():
    returns = market_of(invented_prices(400)).returns
    returns[300:306] = 0
    text, _ = notice(returns)
    assert "the same close 7 times in a row. To settle it" in text
    returns[-3] = np.log(0.5)
    text, chapters = notice(returns)
    logs = chapters["summary"].values["var_99"], chapters["data_checks"].values["var_99_without_doubts"]
    published, without = 1 - np.exp(-np.array(logs))
    assert "0.5 times the one before, as after a share split, and 1 earlier place is in doubt too" in text
    assert f"{published:.2%} as the prices stand, and {without:.2%} without the doubtful move. " in text
    assert "under [doubts] in the settings" in text
