"""What a book's pages say, for books that reach each branch of the prose."""

import re

import numpy as np
import pytest
from msgspec.structs import replace

from riskbrief.analysis.holdings import Excluded
from riskbrief.analysis.inputs import Prices
from riskbrief.analysis.settings import DoubtSettings, Limit, ReportSettings, Settings
from riskbrief.report.document.compose import printed_chapters
from riskbrief.report.figures.export import draw_chapter
from tests.support.books import book_of, factor_closes, held
from tests.support.documents import results_of, text_of
from tests.support.markets import inputs_of

CLOSES = factor_closes(5, 400)
LONG = [held("S0", 6e6, group="Shares"), held("S1", 4e6, group="Bonds")]


def report(book, **style):
    prices = Prices(book.dates, (1.0,) * len(book.dates))
    results = results_of(inputs_of(prices, book=book, settings=Settings(report=ReportSettings(**style))))
    return results, text_of(results).replace("\N{NO-BREAK SPACE}", " ")


def drawn(results):
    return {name for chapter in printed_chapters(results) for name in draw_chapter(results, chapter)}


def test_page_ones_percentages_agree_with_its_money_and_it_has_no_jargon():
    _, text = report(book_of(CLOSES, LONG), chapters=())
    pairs = re.findall(r"USD ([\d,]+)(?:, or)? ([\d.]+)% of net asset value", text)
    assert len(pairs) == 5
    assert [f"{int(money.replace(',', '')) / 1e5:.2f}" for money, _ in pairs] == [share for _, share in pairs]
    assert "no position is a hedge" in text
    assert not re.search(r"(?i)log return|garch|headline|base rate", text)


def test_page_one_gives_the_range_of_the_other_models():
    results, text = report(book_of(CLOSES, LONG), chapters=())
    latest = results.chapters["league"].tables["book_forecasts"].where(date=str(results.date))
    others = [row["var_99"] for row in latest.rows if row["model"] not in ("headline", "quantile_net")]
    assert f"other methods put the 99% VaR between USD {min(others):,.0f} and USD {max(others):,.0f}" in text
    assert ("than any of them" in text) != (min(others) <= results.chapters["summary"].values["var_99"] <= max(others))


def test_a_first_report_does_not_claim_to_know_when_a_breach_began_and_names_a_second_breach():
    limits = (Limit(name="Gross", measure="gross", money=8e6),)
    settings = Settings(report=ReportSettings(limit=1000, chapters=()), limit=limits)
    book = book_of(CLOSES, LONG)
    text = text_of(results_of(inputs_of(Prices(book.dates, (1.0,) * len(book.dates)), book=book, settings=settings)))
    assert "The limit’s record starts at this close. Gross is at 125.0% of its limit." in text
    assert "breach began" not in text


def test_a_neutral_book_has_a_hedge_and_no_percentages_of_a_net_asset_value_near_zero():
    results, text = report(book_of(CLOSES, [held("S4", 5e6), held("S3", 5e6), held("S0", -1e6), held("S1", -9e6)]))
    assert "too small to give percentages of" in text
    assert "% of net asset value" not in text
    assert results.chapters["summary"].values["var_99"] > 0
    _, text = report(book_of(CLOSES, [*LONG, held("S2", -3e6, kind="future")]))
    assert "S2 (hedge)" in text
    assert "is USD 10,000,000. Gross exposure is USD 13,000,000 (130%), and net exposure USD 7,000,000 (70%)" in text


@pytest.mark.parametrize("positions", [[held("S0", 0)], [held("A", 1e6, symbol="S0"), held("B", -1e6, symbol="S0")]])
def test_a_book_without_risk_says_so(positions):
    results, text = report(book_of(factor_closes(1, 1100), positions))
    assert "The book has no market risk, and nothing needs attention." in text
    assert results.chapters["summary"].values["var_99_10d"] == 0
    assert "book-recent-days" in drawn(results)


def test_page_one_gives_the_share_that_is_left_out_proxied_stale_or_estimated():
    closes = {name: each.copy() for name, each in CLOSES.items()}
    closes["S1"][-4:], closes["S2"][-1:], closes["S3"][:300] = np.nan, np.nan, np.nan
    sizes = {"S0": 50, "S1": 8, "S2": 7, "S3": 20}
    book = book_of(
        closes, [held("NEW", 10e4, symbol="", proxy="S4"), *(held(name, 1e4 * x) for name, x in sizes.items())]
    )
    today = replace(book.today, excluded=(Excluded("PUT", 5e4), Excluded("ODD", None)))
    _, text = report(replace(book, snapshots=(today,)))
    assert (
        "5.0% is left out of every figure, 10.0% is priced by a proxy, 8.0% has stale prices, 7.0% had no close on the "
        "day and keeps its last and 20.0% has part of its history estimated. 1 holding of unknown value is left out."
    ) in text
    assert "needs attention: part of the book is left out, proxied or stale" in text


@pytest.mark.parametrize(
    ("value", "settled", "on_page_one"), [(4e6, False, True), (1e3, False, False), (4e6, True, False)]
)
def test_a_doubtful_move_reaches_page_one_only_if_it_matters(value, settled, on_page_one):
    book = book_of(CLOSES | {"S1": np.append(CLOSES["S1"][:-30], CLOSES["S1"][-30:] / 2)}, [LONG[0], held("S1", value)])
    results, text = report(replace(book, doubts={"S1": DoubtSettings(real=(book.dates[-30],) * settled)}))
    assert ("Check the prices of S1: on 20 May 2024" in text) == on_page_one
    assert len(results.chapters["data_checks"].tables["flags"].rows) == (not settled)


def test_both_backtests_are_named_and_an_exception_names_its_positions():
    closes = factor_closes(3, 1100)
    closes["S2"][-1] *= 0.7
    today = [*LONG, held("S2", 5e6, currency="EUR")]
    book = book_of(closes, today, rates={"EUR": factor_closes(1, 1100, seed=3)["S0"] / 100}, earlier={1020: today})
    results, text = report(
        book, chapters=("positions", "changes", "correlations", "exceptions", "league", "calibration")
    )
    assert "79 are judged on the holdings of the time; the others replay today’s book" in text
    assert re.search(r"\| 28 Jun 2024 \* \| as held \| [\d,]+ \| [\d,]+ \| S2 [\d,]+", text)
    assert "BEYOND its VaR" in text
    assert "| Forecast | Test | Today’s book | As held |" in text
    assert "By currency" in text
    assert {"correlation-map", "pnl-against-var", "risk-against-value", "cumulative-gain"} <= drawn(results)


def test_both_backtests_run_at_every_horizon_in_money():
    closes, today = factor_closes(2, 500), [held("S0", quantity=1e4), held("S1", quantity=-4e3)]
    results, text = report(book_of(closes, today, earlier={350: today}))
    tables, summary = results.chapters["horizons"].tables, results.chapters["summary"].values
    last = tables["horizons"].where(model="headline", date="2024-06-28")
    assert [last.row(days=days)["var_99"] for days in (1, 10)] == pytest.approx(
        [summary["var_99"], summary["var_99_10d"]]
    )
    twenty = tables["horizons_as_held"].where(days=20)
    moved = {name: each[370] - each[350] for name, each in closes.items()}
    assert twenty["realized"][0] == pytest.approx(1e4 * moved["S0"] - 4e3 * moved["S1"])
    then, _ = report(book_of({name: each[:351] for name, each in closes.items()}, today), chapters=())
    ten = tables["horizons_as_held"].where(days=10)["var_99"][0]
    assert ten == pytest.approx(then.chapters["summary"].values["var_99_10d"])
    assert re.search(r"\| As held \| 5 \| 145 \| \d+ \| [\d.]+ \|", text)


def test_names_stay_text_in_a_long_book():
    closes = factor_closes(20, 400)
    positions = [held(f"A&B <{name}> *$x$* #{name}", 1e6, symbol=name, group=f"[{name}](x)") for name in closes]
    results, text = report(book_of(closes, positions))
    assert "A&B <S19> *$x$* #S19 |" in text
    assert "5 other positions" in text
    assert "8 other groups" in text
    assert not re.search(r"&#|&amp|&lt", text)
    assert "correlation-map" in drawn(results)


def test_page_one_names_old_exchange_rates_and_an_excluded_future_is_no_asset():
    rate = np.append(CLOSES["S4"][:-5], [np.nan] * 5) / 100
    book = book_of(CLOSES, [held("S0", 1e6, currency="EUR")], rates={"EUR": rate})
    today = replace(book.today, excluded=(Excluded("ES", 5e4, funded=False), Excluded("PUT", 3e3)))
    _, text = report(replace(book, snapshots=(today,)), chapters=())
    assert "The exchange rates of EUR are not the day’s: the oldest is of 21 Jun 2024." in text
    assert "Net asset value is USD 1,003,000." in text
