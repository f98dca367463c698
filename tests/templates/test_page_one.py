"""Each thing that page one can say, reached through the numbers that should make it say so."""

import math
from datetime import date

import pytest
from msgspec.structs import replace

from analysis.context import Context
from analysis.inputs import Issued, Prices, Source
from analysis.settings import ReportSettings, Settings
from analysis.tables import table
from report.building.workshop import CachingWorkshop
from report.document.compose import compose
from tests.support.documents import altered, results_of, words_of
from tests.support.markets import inputs_of, invented_market, real_prices

PRICES, IMPLIED = invented_market(1300)
WORKSHOP = CachingWorkshop(None)
NEEDED = ("summary", "exceptions", "data_checks", "network", "method")


def results(prices=PRICES, *, last_return=None, **fields):
    if last_return is not None:
        prices = Prices(prices.dates, (*prices.closes[:-1], prices.closes[-2] * math.exp(last_return)))
    return results_of(Context(inputs_of(prices, **fields), WORKSHOP), *NEEDED)


def page(found):
    style = replace(found.settings.report, chapters=())
    return words_of(compose(replace(found, settings=replace(found.settings, report=style))))


def issued(var_99=0.03, var_975=0.02, var_95=0.01):
    return (Issued(PRICES.dates[-2], PRICES.dates[-1], var_99, var_975, var_95, 0.04, 0.1),)


@pytest.fixture(scope="module")
def calm():
    return results(last_return=0.0001)


def test_a_calm_day_needs_no_attention_and_its_numbers_are_tomorrows_forecast(calm):
    context = Context(inputs_of(PRICES), WORKSHOP)
    values = context.chapter("summary").values
    assert values["var_99"] == pytest.approx(context.forecasts.models["headline"].var["var_99"][-1], rel=1e-9)
    assert values["var_95"] < values["var_975"] < values["var_99"] < values["var_99_10d"] < values["es_975_10d"]
    text = page(calm)
    assert "Risk is down" in text
    assert "nothing needs attention" in text
    assert "For Monday 1 July 2024 (the next weekday; holidays are not known)" in text
    assert "recomputed: no report was issued" in text


@pytest.mark.parametrize(
    ("last_return", "words"),
    [
        (-0.031, "That is an exception."),
        (-0.021, "beyond the 97.5% VaR of 2.00%"),
        (-0.011, "beyond the 95% VaR of 1.00%"),
        (0.05, "+5.00%, against a 99% VaR of 3.00% as the previous report printed it. That is no exception."),
    ],
)
def test_the_last_day_is_judged_at_each_level(last_return, words):
    text = page(results(last_return=last_return, issued=issued()))
    assert words in text
    assert ("the last day’s loss went beyond its VaR" in text) == (last_return < -0.03)


def test_a_crash_needs_attention_even_when_the_printed_var_covered_it():
    text = page(results(last_return=-0.12, issued=issued(0.2)))
    assert "risk is unusually high" in text
    assert "That is no exception" in text
    assert "The highest on record" in text


@pytest.mark.parametrize(("share", "breached"), [(1.01, False), (0.99, True)])
def test_money_is_the_positions_loss_and_is_held_against_the_limit(calm, share, breached):
    loss = 1e7 * (1 - math.exp(-calm.chapters["summary"].values["var_99"]))
    style = ReportSettings(position=1e7, limit=share * loss, currency="EUR")
    text = page(results(last_return=0.0001, settings=Settings(report=style)))
    assert f"EUR {loss:,.0f}" in text
    assert f"is {100 / share:.1f}% of the limit" in text
    assert ("attention is needed: the limit is breached" in text) == breached


def test_an_implied_volatility_that_has_not_arrived_is_not_replaced_by_an_old_one():
    late = results(implied=Prices(IMPLIED.dates[:-1], IMPLIED.closes[:-1]))
    assert "has not arrived, so the forecast uses closes alone" in page(late)
    assert late.chapters["summary"].values["var_99"] == results().chapters["summary"].values["var_99"]
    assert "and that day’s implied volatility" in page(results(implied=IMPLIED))
    assert "too short a history" in page(results(implied=Prices(IMPLIED.dates[-9:], IMPLIED.closes[-9:])))


def test_a_slip_of_the_decimal_point_and_a_flat_run_are_flagged():
    closes = list(PRICES.closes)
    closes[-3] /= 10
    closes[-30:-20] = [closes[-30]] * 10
    text = page(results(Prices(PRICES.dates, tuple(closes))))
    for words in ("the prices look suspect", "is 0.10 times the one before", "10 closes in a row are identical"):
        assert words in text


def test_a_short_history_has_no_traffic_light_even_after_an_exception():
    found = results(Prices(PRICES.dates[-750:], PRICES.closes[-750:]), last_return=-0.1)
    text = page(found)
    assert "Traffic light: None yet" in text
    assert "rest on only 748 returns" in text
    assert "the backtest is" not in text


@pytest.mark.parametrize(
    ("zone", "count", "to_next", "words"),
    [
        (
            "green",
            4,
            1,
            "Green: 4 exceptions in the last 250 days, where 2.5 are expected. It turns amber with 1 more.",
        ),
        ("amber", 5, 5, "It turns red with 5 more. The oldest leaves the count in 7 days."),
        ("red", 11, None, "Red starts at 10, so the VaR is very likely too low."),
    ],
)
def test_the_traffic_light_in_words(calm, zone, count, to_next, words):
    found = altered(calm, "exceptions", values={"recent_exceptions": count, "oldest_exception_leaves_in": 7})
    found = altered(found, "summary", findings={"traffic_light": zone}, values={"exceptions_to_next_zone": to_next})
    assert words in page(found)


def test_every_notice_and_concern_has_its_words(calm):
    concerns = table({"concern": ["stale", "rise", "monitor", "fit"]}, key="concern")
    found = altered(calm, "summary", findings={"direction": "little changed"}, tables={"attention": concerns})
    found = altered(found, "network", findings={"inputs": "outside"})
    found = altered(
        found,
        "data_checks",
        tables={"flags": table({"date": ["2024-01-02"], "kind": ["hole"], "size": [9]}, key="date")},
    )
    text = page(replace(found, stale_days=2, backfilled=True, source=Source(kind="demo", name="x")))
    for words in (
        "Risk is little changed on the day",
        "the data is stale, the rise is unusually sharp, the daily monitor is on alert and the model’s last fit failed.",
        "This is a demo",
        "built afterwards",
        "9 trading days are missing",
        "a stand-in was used",
        "expected shortfall is understated",
        "outside the range that the networks were trained on",
    ):
        assert words in text


@pytest.mark.parametrize(
    ("day", "direction", "last_day"),
    [(19, "up", "within VaR"), (20, "up", "beyond the 97.5% VaR"), (23, "down", "within VaR")],
)
def test_the_real_week_of_20_november_2026(day, direction, last_day):
    prices, implied = real_prices("sp500/SP500_2016-07-11_2026-11-25.csv"), real_prices("fred/VIXCLS.csv")
    end = prices.dates.index(date(2026, 11, day)) + 1
    window = Prices(prices.dates[end - 1400 : end], prices.closes[end - 1400 : end])
    findings = Context(inputs_of(window, implied=implied), WORKSHOP).chapter("summary").findings
    assert (findings["direction"], findings["last_day"], findings["level"]) == (direction, last_day, "high")
