"""A short position is a long one in 1 / price, but for its money."""

import math

import pytest

from riskbrief.analysis.context import Context
from riskbrief.analysis.inputs import Issued, Prices
from riskbrief.analysis.settings import ReportSettings, Settings
from riskbrief.report.delivery.news import baseline_after, withdrawals
from riskbrief.report.delivery.record import Baseline
from tests.support.changes import cut, printed
from tests.support.documents import results_of, text_of
from tests.support.forecasts import FITTER
from tests.support.markets import inputs_of, invented_prices

PRICES = invented_prices(700)
LONG, SHORT = (Settings(report=ReportSettings(position=size)) for size in (1e6, -1e6))
PAGE = ("summary", "exceptions", "data_checks", "network", "method", "worst_days", "recent_days", "calibration")


def context(prices=PRICES, settings=SHORT, **fields):
    return Context(inputs_of(prices, settings=settings, **fields), FITTER)


def moved(log_return):
    return Prices(PRICES.dates, (*PRICES.closes[:-1], PRICES.closes[-2] * math.exp(log_return)))


def test_its_forecasts_are_those_of_the_inverse_price_and_it_can_lose_more_than_a_long_one():
    short = context().chapter("summary").tables["headline"]
    inverse = context(Prices(PRICES.dates, tuple(1 / close for close in PRICES.closes)), LONG)
    assert short["value"] == pytest.approx(inverse.chapter("summary").tables["headline"]["value"])
    var = short.row(measure="var_99")
    assert var["money"] == pytest.approx(1e6 * (math.exp(var["value"]) - 1))


@pytest.mark.parametrize(("move", "finding"), [(0.08, "exception"), (-0.08, "within VaR")])
def test_a_rise_is_its_exception(move, finding):
    assert context(moved(move)).chapter("summary").findings["last_day"] == finding


def test_the_page_speaks_of_rises():
    text = text_of(results_of(context(moved(0.08)), *PAGE, "horizons"))
    for words in (
        "1,000,000 short",
        "every loss in this report is a rise of the price",
        "The price rose 8.33%, a loss of 83,287",
        "above the window’s low",
    ):
        assert words in text
    assert "below its peak" not in text


def test_the_chapters_on_the_price_are_the_same_on_both_sides():
    prices = moved(-0.7)
    assert context(prices).chapter("returns") == context(prices, LONG).chapter("returns")
    doubts = [context(prices, side).chapter("data_checks").tables["doubts"] for side in (SHORT, LONG)]
    assert doubts[0].rows
    assert doubts[0] == doubts[1]


def test_its_drawdown_is_the_rise_from_the_low():
    assert context().chapter("worst_days").values["below_peak"] == pytest.approx(
        PRICES.closes[-1] / min(PRICES.closes) - 1
    )


@pytest.mark.parametrize("was_short", [False, True])
def test_a_forecast_counts_only_for_the_side_that_it_was_issued_for(was_short):
    issued = (Issued(PRICES.dates[-2], PRICES.dates[-1], 0.3, 0.2, 0.1, 0.4, 0.1, -0.01, is_short=was_short),)
    for settings in (LONG, SHORT):
        judged_by = context(settings=settings, issued=issued).chapter("summary").values["judged_by"]
        assert judged_by == ("issued" if settings.report.is_short == was_short else "recomputed")


def test_a_change_of_side_compares_the_money_that_each_side_had_at_risk():
    before = printed(cut(PRICES, stop=-1), settings=LONG)
    turned = context(previous=before)
    money = turned.chapter("summary").tables["headline"].row(measure="var_99")["money"]
    money_before = 1e6 * (1 - math.exp(-before.headline["var_99"]))
    assert turned.chapter("summary").values["change"] == pytest.approx(money / money_before - 1)
    causes = turned.chapter("since").tables["causes"]
    assert causes.row(cause="settings")["part"] != 0
    assert causes.row(cause="unexplained")["part"] == 0


def test_a_change_of_side_neither_withdraws_old_alerts_nor_raises_new_ones_for_the_past():
    long, short = (results_of(context(moved(-0.08), side), "summary", "recent_days") for side in (LONG, SHORT))
    told = baseline_after(long, Baseline(PRICES.dates[0], None))
    assert told.exceptions
    assert withdrawals(told, short) == []
    assert baseline_after(short, told).exceptions == ()
