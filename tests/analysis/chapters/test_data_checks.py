from datetime import timedelta

import numpy as np
import pytest

from riskbrief.analysis.context import Context
from riskbrief.analysis.inputs import Prices
from riskbrief.analysis.market import market_of
from riskbrief.analysis.settings import DoubtSettings, Settings
from tests.support.markets import inputs_of, invented_prices, real_prices
from tests.support.study import prices_from

PRICES = invented_prices(400)


def checks_of(prices, **fields):
    return Context(inputs_of(prices, **fields)).chapter("data_checks")


def flags_of(prices, **fields):
    return [tuple(row.values()) for row in checks_of(prices, **fields).tables["flags"].rows]


def scaled(days, factor):
    closes = np.array(PRICES.closes)
    closes[days] *= factor
    return Prices(PRICES.dates, tuple(closes.tolist()))


def without(prices, start, count):
    return Prices(*(column[:start] + column[start + count :] for column in (prices.dates, prices.closes)))


def test_clean_closes_give_an_empty_table():
    assert checks_of(PRICES).tables["flags"].columns == {"date": [], "kind": [], "size": []}


@pytest.mark.parametrize(
    ("start", "stop", "factor"),
    [
        *[(200, None, factor) for factor in (1 / 2, 1 / 3, 1 / 7, 1 / 25, 10)],
        *[(200, 201, factor) for factor in (100, 0.1, 1.4)],
        (1, None, 0.5),
        (399, None, 0.01),
    ],
)
def test_a_split_or_a_slip_is_flagged_once(start, stop, factor):
    expected = (PRICES.dates[start].isoformat(), "jump", pytest.approx(factor, rel=0.05))
    assert flags_of(scaled(slice(start, stop), factor)) == [expected]


@pytest.mark.parametrize(
    "moves",
    [[-0.03, -0.02, -0.05, -0.23, 0.05, 0.09, -0.04, 0, -0.09, 0.05], [-0.08, 0.05, -0.05, -0.1, 0.09, -0.13, 0.06]],
)
def test_a_crash_that_unsettles_the_days_after_it_is_no_jump(moves):
    returns = market_of(PRICES).returns
    returns[200 : 200 + len(moves)] = moves
    assert checks_of(prices_from(returns)).tables["unusual"].rows == []


def doubts_of(prices, **fields):
    return [(row["date"], row["kind"]) for row in checks_of(prices, **fields).tables["doubts"].rows]


@pytest.mark.parametrize(
    ("start", "stop", "factor", "kind"),
    [
        (395, None, 2 / 3, "split_ratio"),
        (399, None, 0.5, "split_ratio"),
        (395, 396, 0.86, "reversed"),
        (395, None, 0.58, "outsized"),
    ],
)
def test_the_var_without_a_doubtful_move_is_close_to_that_of_the_sound_closes(start, stop, factor, kind):
    context = Context(inputs_of(scaled(slice(start, stop), factor)))
    checks, sound = context.chapter("data_checks"), Context(inputs_of(PRICES)).chapter("summary").values["var_99"]
    assert (checks.findings["doubt"], checks.tables["doubts"]["kind"]) == ("open", [kind])
    assert checks.values["var_99_without_doubts"] == pytest.approx(sound, rel=0.1)
    assert context.chapter("summary").values["var_99"] > 1.5 * sound


def test_a_move_that_is_confirmed_as_real_is_in_doubt_no_more():
    settings = Settings(doubts=DoubtSettings(real=(PRICES.dates[395],)))
    checks = checks_of(scaled(slice(395, 396), 0.7), settings=settings)
    assert checks.findings == {"history": "short", "data": "no flags", "doubt": "none"}
    assert checks.values["var_99_without_doubts"] is None


def test_after_a_year_only_a_large_move_stays_in_doubt():
    assert doubts_of(scaled(slice(50, None), 0.5)) == [(str(PRICES.dates[50]), "split_ratio")]
    assert doubts_of(scaled(slice(50, None), 0.58)) == [(str(PRICES.dates[50]), "outsized")]
    assert checks_of(scaled(slice(50, None), 0.85)).tables["unusual"]["kind"] == ["outsized"]
    assert doubts_of(scaled(slice(50, None), 0.85)) == doubts_of(without(PRICES, 50, 9)) == []
    assert doubts_of(without(PRICES, 300, 9)) == [(str(PRICES.dates[300]), "hole")]


def test_a_few_days_in_other_units_are_doubted_at_both_ends():
    assert doubts_of(scaled(slice(200, 203), 2)) == [(str(PRICES.dates[day]), "split_ratio") for day in (200, 203)]


@pytest.mark.parametrize("name", ["NIKKEI225", "DJIA", "CBBTCUSD"])
def test_real_crashes_and_long_holidays_raise_no_flag(name):
    # Bitcoin's first weeks have a hole, and a close of 120 between 260 and 204.
    context = Context(inputs_of(real_prices(f"fred/{name}.csv")))
    context.forecasts = Context(inputs_of(PRICES)).forecasts  # no flag depends on them, and 77 years of fits are slow
    flags = context.chapter("data_checks").tables["flags"].rows
    kinds = [row["kind"] for row in flags if name != "CBBTCUSD" or row["date"] > "2015-01-15"]
    assert set(kinds) <= {"flat"}


@pytest.mark.parametrize(("start", "length"), [(0, 5), (100, 4), (100, 9), (394, 6)])
def test_five_identical_closes_are_a_flat_run(start, length):
    returns = market_of(PRICES).returns
    returns[start : start + length - 1] = 0
    assert flags_of(prices_from(returns)) == [(PRICES.dates[start].isoformat(), "flat", length)] * (length >= 5)


@pytest.mark.parametrize(
    ("calendar", "missing", "holidays", "size"),
    [("weekdays", 7, 0, 0), ("weekdays", 8, 0, 8), ("NYSE", 2, 0, 0), ("NYSE", 4, 1, 3), ("NYSE", 6, 6, 0)],
)
def test_holes_count_trading_days_only(calendar, missing, holidays, size):
    flags = flags_of(without(PRICES, 100, missing), calendar=calendar, holidays=PRICES.dates[100 : 100 + holidays])
    assert flags == [(PRICES.dates[100 + holidays].isoformat(), "hole", size)] * bool(size)


def test_weekends_count_for_a_series_that_trades_every_day():
    daily = Prices(tuple(PRICES.dates[-1] + timedelta(day) for day in range(400)), PRICES.closes)
    assert flags_of(without(daily, 8, 3), calendar="every day") == [("2024-07-06", "hole", 3)]


def test_history_and_the_coverage_of_implied_volatility():
    assert checks_of(invented_prices(2600)).findings["history"] == "full"
    short = checks_of(PRICES, implied=without(PRICES, 50, 9))
    assert (short.findings["history"], short.values["implied_days"]) == ("short", 390)


def test_a_flat_run_reaches_page_one_only_where_closes_seldom_repeat():
    returns = market_of(PRICES).returns
    returns[350:355] = 0
    assert doubts_of(prices_from(returns)) == [(str(PRICES.dates[350]), "flat")]
    returns[:340:3] = 0
    assert doubts_of(prices_from(returns)) == []
