"""Each thing that page one can say, reached through the numbers that should make it say so."""

import math
import re
from datetime import date

import pytest
from msgspec.structs import replace

from riskbrief.analysis.chapters.summary import place_among
from riskbrief.analysis.context import Context
from riskbrief.analysis.inputs import Issued, Prices, Source
from riskbrief.analysis.settings import ForecastSettings, ReportSettings, Settings
from riskbrief.analysis.tables import table
from riskbrief.report.building.fitter import CachingFitter
from riskbrief.report.document.compose import compose
from riskbrief.report.document.model import Chart, Notice
from tests.support.changes import cut, printed
from tests.support.documents import altered, results_of, text_of, words_of
from tests.support.markets import inputs_of, invented_market, invented_ranges, real_prices

PRICES, IMPLIED = invented_market(1300)
FITTER = CachingFitter(None)
NEEDED = (
    "summary",
    "exceptions",
    "data_checks",
    "network",
    "method",
    "worst_days",
    "recent_days",
    "calibration",
    "horizons",
)


def results(prices=PRICES, *, last_return=None, **fields):
    if last_return is not None:
        prices = Prices(prices.dates, (*prices.closes[:-1], prices.closes[-2] * math.exp(last_return)))
    return results_of(Context(inputs_of(prices, **fields), FITTER), *NEEDED, "limits", "stress")


def page(found):
    style = replace(found.settings.report, chapters=())
    return words_of(compose(replace(found, settings=replace(found.settings, report=style))))


def issued(var_99=0.03, var_975=0.02, var_95=0.01):
    return (Issued(PRICES.dates[-2], PRICES.dates[-1], var_99, var_975, var_95, 0.04, 0.1, -0.01),)


@pytest.fixture(scope="module")
def calm():
    return results(last_return=0.006)


def test_a_calm_day_needs_no_attention_and_its_numbers_are_tomorrows_forecast(calm):
    context = Context(inputs_of(PRICES), FITTER)
    values = context.chapter("summary").values
    assert values["var_99"] == pytest.approx(context.forecasts.models["headline"].numbers["var_99"][-1], rel=1e-9)
    assert values["var_95"] < values["var_975"] < values["var_99"] < values["var_99_10d"] < values["es_975_10d"]
    text = page(calm)
    assert "Risk is down" in text
    assert "nothing needs attention" in text
    assert "For Monday 1 July 2024 (the next weekday; holidays are not known)" in text
    assert "Last day: The price rose 0.60%." in text
    assert not re.search("log return|base rate|new closes|traffic light|network|GARCH", text, re.IGNORECASE)
    assert "(recomputed, as no report was issued for that day)" in page(results(last_return=-0.004))


@pytest.mark.parametrize(
    ("last_return", "words"),
    [
        (-0.031, "BEYOND the 99% VaR of 2.96% that the previous report printed, so it is an exception."),
        (-0.021, "beyond the 97.5% VaR of 1.98%"),
        (-0.011, "beyond the 95% VaR of 1.00%"),
        (0.05, "The price rose 5.13%."),
    ],
)
def test_the_last_day_is_judged_at_each_level(last_return, words):
    text = page(results(last_return=last_return, issued=issued()))
    assert words in text
    assert ("VaR of 2.96%" in text) == (last_return < 0)  # a gain is not held against the VaR
    assert ("the last day’s loss went beyond its VaR" in text) == (last_return < -0.03)


def test_a_crash_needs_attention_even_when_the_printed_var_covered_it():
    text = page(results(last_return=-0.12, issued=issued(0.2)))
    assert "and needs attention: " in text
    assert "the VaR is unusually high" in text
    assert "The price fell 11.31%. That is within the 99% VaR of 18.13%" in text
    assert "Above every day since Jun 2020" in text


@pytest.mark.parametrize(("share", "breached"), [(1.01, False), (0.99, True)])
def test_money_is_the_positions_loss_and_is_held_against_the_limit(calm, share, breached):
    loss = 1e7 * (1 - math.exp(-calm.chapters["summary"].values["var_99"]))
    style = ReportSettings(position=1e7, limit=share * loss, currency="EUR")
    text = page(results(last_return=0.006, settings=Settings(report=style)))
    assert f"EUR {loss:,.0f}" in text
    assert f"is {100 / share:.1f}% of its limit" in text
    assert ("but needs attention: a limit is breached" in text) == breached


def test_an_implied_volatility_that_has_not_arrived_is_not_replaced_by_an_old_one():
    late = results(implied=Prices(IMPLIED.dates[:-2], IMPLIED.closes[:-2]))
    assert "has not arrived, so the forecast does without it" in page(late)
    assert late.chapters["summary"].values["var_99"] == results().chapters["summary"].values["var_99"]
    assert "and the implied volatility of the trading day before" in page(results(implied=IMPLIED))
    assert "too short a history" in page(results(implied=Prices(IMPLIED.dates[-9:], IMPLIED.closes[-9:])))


def test_a_late_implied_volatility_does_not_pass_for_a_move_in_risk():
    late_implied = Prices(IMPLIED.dates[:-2], IMPLIED.closes[:-2])
    informed, late, alone = (results(implied=each).chapters["summary"] for each in (IMPLIED, late_implied, None))
    assert late.tables["headline"]["change"] == alone.tables["headline"]["change"]
    assert late.values["change"] == alone.values["change"]
    # The last day is still judged by the forecast that was made for it.
    assert late.values["last_var_99"] == informed.values["last_var_99"] != alone.values["last_var_99"]


def test_the_return_of_implied_volatility_is_named_as_part_of_the_change():
    holed = Prices((*IMPLIED.dates[:-3], IMPLIED.dates[-2]), (*IMPLIED.closes[:-3], IMPLIED.closes[-2]))
    assert "comes from using it again" in page(results(implied=holed))
    assert "using it again" not in page(results(implied=IMPLIED))


@pytest.mark.parametrize("verdict", ["rejected", "not rejected"])
def test_a_miscalibrated_chance_is_told(calm, verdict):
    values = {"mean_forecast": 0.34, "observed_rate": 0.292}
    text = page(altered(calm, "calibration", findings={"calibration": verdict}, values=values))
    assert ("miscalibrated: it averaged 34.0%, and such a loss came on 29.2%" in text) == (verdict == "rejected")


def test_a_bad_tick_is_flagged_with_the_var_without_it():
    closes = list(PRICES.closes)
    closes[-3] /= 1.3
    text = page(results(Prices(PRICES.dates, tuple(closes))))
    for words in ("the prices look suspect", "0.7", "undone the next day", "without the doubtful move"):
        assert words in text


def test_a_short_history_has_no_traffic_light_even_after_an_exception():
    found = results(Prices(PRICES.dates[-320:], PRICES.closes[-320:]), last_return=-0.1)
    text = page(found)
    assert "Model’s backtest: None yet" in text
    assert "It has only 318 days" in text
    assert "too short to give every day a VaR" in text
    assert "backtest is" not in text


@pytest.mark.parametrize(
    ("zone", "count", "to_next", "words"),
    [
        (
            "green",
            4,
            1,
            "Green: the loss went beyond the VaR on 4 of the last 250 days, where 2.5 are expected. It turns amber",
        ),
        ("amber", 5, 5, "It turns red with 5 more. The oldest leaves the count in 7 trading days."),
        ("red", 11, None, "Red starts at 10, so the VaR is very likely too low."),
    ],
)
def test_the_traffic_light_in_words(calm, zone, count, to_next, words):
    found = altered(calm, "exceptions", values={"recent_exceptions": count, "oldest_exception_leaves_in": 7})
    found = altered(found, "summary", findings={"traffic_light": zone}, values={"exceptions_to_next_zone": to_next})
    assert words in page(found)


def test_a_green_light_does_not_hide_too_many_exceptions_over_the_whole_history(calm):
    words = "Over all 1,049 days tested, 9 exceptions are too many"
    for coverage in ("too many exceptions", "not rejected"):
        found = altered(calm, "exceptions", findings={"coverage": coverage}, values={"exceptions": 9})
        assert (words in page(found)) == (coverage != "not rejected")


@pytest.mark.parametrize(
    ("chapter", "finding", "words"),
    [
        ("exceptions", {"coverage": "too many exceptions"}, "the VaR fails its long-run test"),
        ("exceptions", {"shortfall": "understated"}, "expected shortfall has been too low"),
        ("calibration", {"calibration": "rejected"}, "has been miscalibrated."),
    ],
)
def test_a_rejected_test_is_never_printed_under_nothing_needs_attention(calm, chapter, finding, words):
    context = Context(inputs_of(PRICES), FITTER)
    context.chapters[chapter] = altered(calm, chapter, findings=finding).chapters[chapter]
    lead = compose(results_of(context, *NEEDED)).parts[0].text
    assert (words in lead, "nothing needs attention" in lead) == (True, False)


def test_a_raised_position_is_a_rise_in_risk_though_the_percentage_fell(calm):
    before, now = (Settings(report=ReportSettings(position=size, currency="USD")) for size in (2e7, 3e7))
    found = results(last_return=0.006, settings=now, previous=printed(cut(PRICES, stop=-1), settings=before))
    row = calm.chapters["summary"].tables["headline"].row(measure="var_99")
    money, money_before = 3e7 * (1 - math.exp(-row["value"])), 2e7 * (1 - math.exp(-row["day_before"]))
    assert row["change"] < 0
    assert (
        f"Risk is up {money / money_before - 1:.0%} on the day, to a 99% VaR of USD {money:,.0f}, with the position "
        "raised from USD 20,000,000 to USD 30,000,000, and needs attention: the rise is unusually sharp."
    ) in page(found)


def test_a_high_var_that_fell_is_still_high(calm):
    found = altered(calm, "summary", tables={"attention": table({"concern": ["level"]}, key="concern")})
    assert "but needs attention: the VaR is still unusually high." in page(found)


@pytest.mark.parametrize(("rank", "words"), [(0, "Below every day"), (0.004, "Lowest 1% of"), (0.949, "Above 94% of")])
def test_a_place_in_history_is_never_rounded_up(calm, rank, words):
    numbers = calm.chapters["summary"].tables["headline"]
    numbers = replace(numbers, columns=numbers.columns | {"rank": [rank] * len(numbers.rows)})
    assert page(altered(calm, "summary", tables={"headline": numbers})).count(words) == 3


@pytest.mark.parametrize(
    ("var_99", "words"),
    [(0.0195, ["is lower than any"]), (0.01996, []), (0.03004, []), (0.0305, ["is higher than any"])],
)
def test_a_headline_visibly_outside_the_other_models_is_pointed_out(calm, var_99, words):
    place = place_among(var_99, table({"model": ["a", "b"], "var_99": [0.02, 0.03]}, key="model"))
    assert re.findall(r"is \w+ than any", page(altered(calm, "summary", values={"place_among_models": place}))) == words


@pytest.mark.parametrize("position", [1e7, -1e7])
def test_every_percentage_agrees_with_its_sum_of_money(position):
    found = results(last_return=-0.12, settings=Settings(report=ReportSettings(position=position, currency="USD")))
    text = page(found)
    pairs = re.findall(r"USD ([\d,]+)(?: \(| |, or )([\d.]+)%", text)
    assert len(pairs) == 6  # two cards, three longer periods and the worst scenario
    assert [f"{int(money.replace(',', '')) / 1e5:.2f}" for money, _ in pairs] == [share for _, share in pairs]
    assert f"The price fell 11.31%, a {'loss' if position > 0 else 'profit'} of USD 1,130,796." in text


@pytest.mark.parametrize(("depth", "told"), [(0.049, False), (0.116, True)])
def test_a_deep_fall_from_the_high_is_told(calm, depth, told):
    text = page(altered(calm, "worst_days", values={"below_peak": depth}))
    peak = PRICES.dates[PRICES.closes.index(max(PRICES.closes))]
    assert (f"The close is {depth:.1%} below its peak of {peak.day} {peak:%b %Y}." in text) == told


def test_unfamiliar_inputs_of_the_cluster_network_raise_no_warning_on_page_one(calm):
    found = altered(calm, "network", findings={"inputs": "outside"})
    style = replace(found.settings.report, chapters=())
    parts = compose(replace(found, settings=replace(found.settings, report=style))).parts
    assert [line for part in parts if isinstance(part, Notice) for line in part.lines if "trained" in line] == []
    assert isinstance(parts[-1], Chart)


def test_every_notice_and_concern_has_its_words(calm):
    concerns = table({"concern": ["stale", "rise", "monitor", "fit"]}, key="concern")
    found = altered(calm, "summary", findings={"direction": "little changed"}, tables={"attention": concerns})
    text = page(replace(found, stale_days=2, backfilled=True, source=Source(kind="demo", name="x")))
    for words in (
        "Risk is little changed on the day, at a 99% VaR of",
        "the data is stale, the rise is unusually sharp, the daily monitor is on alert and the model’s last fit failed",
        "This is a demo",
        "built afterwards",
        "a stand-in was used",
        "expected shortfall is understated",
    ):
        assert words in text


def test_inputs_outside_the_networks_training_need_attention(calm):
    context = Context(inputs_of(PRICES), FITTER)
    unfamiliar = altered(calm, "network", findings={"quantile_net_inputs": "outside"})
    context.chapters["network"] = unfamiliar.chapters["network"]
    text = page(results_of(context, *NEEDED))
    assert ("outside all that the model was trained on" in text, "nothing needs attention" in text) == (True, False)


@pytest.mark.parametrize(
    ("day", "direction", "last_day"),
    [(19, "up", "within VaR"), (20, "up", "beyond a lower VaR"), (23, "down", "within VaR")],
)
def test_the_real_week_of_20_november_2026(day, direction, last_day):
    prices, implied = real_prices("sp500/SP500_2016-07-11_2026-11-25.csv"), real_prices("fred/VIXCLS.csv")
    end = prices.dates.index(date(2026, 11, day)) + 1
    window = Prices(prices.dates[end - 1400 : end], prices.closes[end - 1400 : end])
    findings = Context(inputs_of(window, implied=implied), FITTER).chapter("summary").findings
    assert (findings["direction"], findings["last_day"], findings["level"]) == (direction, last_day, "high")


def test_a_young_series_has_a_traffic_light_from_its_250th_return():
    found = results(cut(PRICES, -750))
    assert found.chapters["exceptions"].values["scored_days"] == 749 - 250
    assert "of the last 250 days, where 2.5 are expected" in page(found)


def test_a_setting_picks_the_model_and_its_ten_days_follow_the_square_root_of_time():
    context = Context(
        inputs_of(PRICES, implied=IMPLIED, settings=Settings(forecast=ForecastSettings(model="gjr_t"))), FITTER
    )
    found = results_of(context, *NEEDED)
    values = found.chapters["summary"].values
    assert values["var_99"] == pytest.approx(context.forecasts.models["gjr_t"].latest["var_99"])
    assert values["var_99_10d"] == pytest.approx(10**0.5 * values["var_99"])
    assert "gjr_t" not in found.chapters["summary"].tables["other_models"]["model"]
    assert "does not read the implied volatility" in page(found)
    assert f"{1 - math.exp(-values['var_99_10d']):.2%} over 10" in page(found)


def test_ranges_are_used_and_named_unless_a_setting_turns_them_off():
    ranges, off = invented_ranges(PRICES), Settings(forecast=ForecastSettings(ranges=False))
    used, unused, closes = results(ranges=ranges), results(ranges=ranges, settings=off), results()
    var_99 = [each.chapters["summary"].values["var_99"] for each in (used, unused, closes)]
    assert var_99[0] != var_99[1] == var_99[2]
    assert ["highs and lows" in page(each) for each in (used, unused)] == [True, False]


def test_the_validation_part_gives_page_ones_var_in_its_own_unit():
    found = results(last_return=-0.08)
    var = found.chapters["summary"].tables["headline"].row(measure="var_99")["value"]
    assert f"page one’s 99% VaR of {-math.expm1(-var):.2%} of value is {var:.2%}." in text_of(found)
