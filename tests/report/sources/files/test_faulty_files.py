"""Invented files, each with a fault that real exports have. `plain.csv` is the sound control."""

import math
from datetime import date, timedelta
from itertools import pairwise
from pathlib import Path

import pytest

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.settings import Settings
from riskbrief.report.sources.files.read import read_panel, read_prices
from riskbrief.report.sources.load import load
from riskbrief.report.sources.request import DataSettings
from riskbrief.report.sources.window import inputs_at

FAULTY = Path(__file__).with_name("faulty")


def inputs(name, as_of=None, **data):
    settings = DataSettings(prices=str(FAULTY / name), **data)
    return inputs_at(load(settings, None, None, as_of), as_of, Settings())


def reading(name, **data):
    prices = inputs(name, **data).prices
    return len(prices.dates), str(prices.dates[0]), str(prices.dates[-1]), prices.closes[-1]


def returns(prices):
    return [math.log(later / earlier) for earlier, later in pairwise(prices.closes)]


def corrections(found):
    return [(str(each.date), each.kind, round(each.factor, 3)) for each in found.corrections]


CONTROL = inputs("plain.csv").prices


@pytest.fixture
def write(tmp_path):
    """A file from the control's days: `row` words each, from its position, day and close."""

    def write(heading, row, name="made.csv"):
        rows = (row(index, *each) for index, each in enumerate(zip(CONTROL.dates, CONTROL.closes, strict=True)))
        (tmp_path / name).write_text("\n".join([heading, *rows, ""]))
        return tmp_path / name

    return write


@pytest.fixture
def edit(tmp_path):
    def edit(name, change):
        (tmp_path / name).write_text("\n".join([*change((FAULTY / name).read_text().splitlines()), ""]))
        return tmp_path / name

    return edit


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("plain.csv", {}, (400, "2024-03-15", "2025-10-17", 136.39)),
        ("tushare.csv", {}, (400, "2024-04-08", "2025-10-17", 13.06)),
        ("weekends_filled.csv", {}, (400, "2024-03-15", "2025-10-17", 369.25)),
        ("investing_br.csv", {}, (400, "2024-04-08", "2025-10-17", 74559)),
        ("fx_bar_open_utc.csv", {"shift_days": 1}, (400, "2024-04-08", "2025-10-17", 136.39)),
        ("live_last_row.csv", {}, (399, "2024-03-15", "2025-10-16", 136.64)),
        ("tradingview_1969.csv", {}, (400, "1969-03-18", "1970-10-16", 63.65)),
        ("bse_old_duplicate.csv", {"start": date(2024, 1, 1)}, (398, "2024-04-10", "2025-10-17", 1488.86)),
        ("netease_gbk.csv", {"encoding": "gbk"}, (397, "2024-04-08", "2025-10-17", 44.51)),
    ],
)
def test_the_right_reading(name, options, expected):
    assert reading(name, **options) == expected


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("swapped_days.csv", {}, "line 2: '01/04/2024'.*exchanged day and month"),
        ("fx_bar_open_utc.csv", {}, "--shift-days 1 if each bar is stamped at its opening"),
        ("fx_bar_open_utc.csv", {"timezone": "America/New_York"}, "--shift-days 1"),
        ("netease_gbk.csv", {}, "--encoding"),
        ("bse_old_duplicate.csv", {"start": date(2000, 1, 1)}, "bse_old_duplicate.csv: 2000-03-14 has two closes"),
        ("plain.csv", {"shift_days": -1}, "each a day before a trading day of NYSE"),
    ],
)
def test_the_cause_of_a_refusal(name, options, message):
    with pytest.raises(InputError, match=message):
        inputs(name, **options)


@pytest.mark.parametrize(
    ("name", "listed"),
    [("split_3_for_2.csv", ("2025-07-25", "split", 0.667)), ("capital_gain.csv", ("2025-10-08", "payout", 0.9))],
)
def test_a_stated_split_or_payout_is_applied_and_listed(name, listed):
    found = inputs(name)
    assert returns(found.prices) == pytest.approx(returns(CONTROL), abs=1e-4)
    assert corrections(found) == [listed]


def test_a_later_split_does_not_change_an_earlier_edition(edit):
    cut = edit("split_3_for_2.csv", lambda lines: [line for line in lines if not "2025-07-25" <= line < "3"])
    assert inputs("split_3_for_2.csv", date(2025, 7, 24)) == inputs(cut, date(2025, 7, 24))


@pytest.mark.parametrize("stated", ["1.5", "3:2", "2/3", "3-for-2"])
@pytest.mark.parametrize("before", [1, 1.5], ids=["already applied", "not applied"])
def test_a_split_is_applied_once_however_it_is_written(write, stated, before):
    path = write("Date,Close,Splits", lambda i, d, c: f"{d},{c * (before if i < 300 else 1)},{stated * (i == 300)}")
    assert inputs(path).prices.closes == pytest.approx(CONTROL.closes)


@pytest.mark.parametrize(("dividend", "gain"), [(0.1, 0.1), (0.04, 0.06)], ids=["counted twice", "two parts"])
def test_a_day_s_payouts_are_applied_once(write, dividend, gain):
    paid = CONTROL.closes[299] / 0.9

    def row(i, day, close):
        return f"{day},{close / (0.9 if i < 300 else 1)},{dividend * paid * (i == 300)},{gain * paid * (i == 300)}"

    assert inputs(write("Date,Close,Dividends,Capital Gains", row)).prices.closes == pytest.approx(CONTROL.closes)


def test_ordinary_dividends_beside_adjusted_closes_change_nothing(write):
    assert inputs(write("Date,Close,Dividends", lambda i, d, c: f"{d},{c},{c * 0.01 * (i % 9 == 0)}")).prices == CONTROL


def test_a_restated_previous_close_is_applied_however_small_the_step(write):
    def row(i, day, close):
        return f"{day},{close * (1.01 if i < 300 else 1)},{CONTROL.closes[i - 1] * (1.01 if i < 300 else 1)}"

    found = inputs(write("date,close,pre_close", row))
    assert found.prices.closes == pytest.approx(CONTROL.closes)
    assert corrections(found) == [(str(CONTROL.dates[300]), "previous_close", 0.99)]


def test_previous_closes_on_another_basis_change_nothing(write):
    path = write("Date,Adj Close,Prev Close", lambda i, d, c: f"{d},{c},{CONTROL.closes[i - 1] * (2 if i < 20 else 1)}")
    assert inputs(path).prices == CONTROL


@pytest.mark.parametrize("columns", [3, 2], ids=["with volume", "without"])
def test_filled_weekends_and_holidays_are_left_out_and_counted(edit, columns):
    def cut(lines):
        return [",".join(line.split(",")[:columns]) for line in lines]

    holidays, weekends = inputs(edit("holidays_filled.csv", cut)), inputs(edit("weekends_filled.csv", cut))
    assert (holidays.prices, holidays.calendar, len(holidays.corrections)) == (CONTROL, "NYSE", 16)
    assert (weekends.prices.dates, weekends.calendar) == (CONTROL.dates, "NYSE")
    assert {each.kind for each in holidays.corrections + weekends.corrections} == {"no_trading"}


def test_a_long_suspension_is_left_out_and_not_refused_as_a_hole(write):
    path = write("Date,Close,Volume", lambda i, d, c: f"{d},0,0" if 100 <= i < 130 else f"{d},{c},5")
    assert inputs(path).prices.dates == CONTROL.dates[:100] + CONTROL.dates[130:]
    with pytest.raises(InputError, match="is 0 on"):
        inputs(write("Date,Close,Volume", lambda i, d, c: f"{d},{c * (i != 100)},5"))


def test_a_market_s_week_is_judged_by_its_recent_days():
    assert inputs("week_changed.csv").target_date == date(2026, 3, 13)
    assert inputs("week_changed.csv", calendar="weekdays").target_date == date(2026, 3, 13)
    assert inputs("week_changed.csv", date(2025, 12, 18)).target_date == date(2025, 12, 21)


def test_an_intraday_row_is_left_out_aloud(caplog):
    assert corrections(inputs("live_last_row.csv")) == [("2025-10-17", "intraday", 1)]
    assert "intraday price, which is no close, on 2025-10-17" in caplog.text


@pytest.mark.parametrize(("usual", "last"), [("", " 16:00:01-04:00"), ("T14:30Z", "T13:30Z"), (" 17:35", " 17:35")])
def test_a_closing_bell_or_a_change_of_the_clocks_is_not_intraday(write, usual, last):
    assert inputs(write("Date,Close", lambda i, d, c: f"{d}{last if i == 399 else usual},{c}")).prices == CONTROL


def test_swapped_days_are_refused_after_sorting_and_in_a_market_that_never_shuts(edit, write):
    ordered = edit("swapped_days.csv", lambda lines: sorted(lines[1:], key=lambda line: line[:10].split("/")[::-1]))

    def row(i, _, close):
        day = date(2024, 1, 1) + timedelta(i)
        return f"{day:%Y-%d-%m},{close}" if day.day <= 12 else f"{day},{close}"

    for path in (ordered, write("Date,Close", row)):
        with pytest.raises(InputError, match="exchanged day and month"):
            inputs(path)


def test_text_among_the_prices_stops_only_a_window_that_holds_it(write):
    path = write("Date,Close", lambda i, d, c: f"{d},{'closed' if i in (5, 399) else c}")
    assert len(inputs(path, CONTROL.dates[398], start=CONTROL.dates[6]).prices.dates) == 393
    with pytest.raises(InputError, match="line 401"):
        inputs(path, start=CONTROL.dates[6])


def test_a_long_file_is_a_panel_with_its_columns_found_or_named(edit):
    panel = read_panel(FAULTY / "crsp_panel.csv", DataSettings())
    assert {name: sum(map(bool, closes)) for name, closes in panel.closes.items()} == {"99901": 400, "99902": 400}
    renamed = edit(
        "crsp_panel.csv", lambda lines: ["K,When,N,P,V,R,S,I,Listed", *(f"{line},1999-01-04" for line in lines[1:])]
    )
    with pytest.raises(InputError, match="--asset-column"):
        read_panel(renamed, DataSettings(date_column="When"))
    assert read_panel(renamed, DataSettings(asset_column="K", date_column="When", panel_column="P")) == panel


def test_the_column_of_dates_can_be_named(write):
    path = write("Settled,Traded,Close", lambda _, d, c: f"{d + timedelta(7)},{d},{c}")
    with pytest.raises(InputError, match="--date-column"):
        inputs(path)
    assert inputs(path, date_column="traded").prices == inputs(path, date_column="2").prices == CONTROL


def test_a_panel_loses_its_filled_weekends(edit):
    path = edit(
        "weekends_filled.csv", lambda lines: ["Date,A,B", *(line.rpartition(",")[0] + ",7" for line in lines[1:])]
    )
    assert read_panel(path, DataSettings()).dates == CONTROL.dates


@pytest.mark.parametrize("name", ["USGG10YR", "USGG10YR Index", "^TNX", "DE10YT=RR", "dgs10", "bund_yield", "GDBR10"])
def test_a_yield_is_refused_by_the_name_of_the_series_or_the_file(write, name):
    path = write("Date,PX_LAST", lambda _, d, c: f"{d},{c / 50}", f"{name}.csv")
    for file, series in ((path, None), (FAULTY / "plain.csv", name)):
        with pytest.raises(InputError, match="name of a yield"):
            inputs(file, series=series)
    assert inputs(path, series="High Yield Fund").series == "High Yield Fund"


def test_opens_highs_and_lows_are_adjusted_like_the_close(write):
    def row(i, day, close):
        raw = close * (1.25 if i < 100 else 1) * (2 if i < 300 else 1)
        adjusted = close * (2 if i < 300 else 1)  # for a payout, but not for the split
        return f"{day},{raw * 0.99},{'x' if i == 7 else raw * 1.02},{raw * 0.97},{raw},{adjusted},{2 * (i == 300)},9"

    series = read_prices(write("Date,Open,High,Low,Close,Adj Close,Stock Splits,Open Interest", row), DataSettings())
    assert series.opens == pytest.approx([0.99 * close for close in CONTROL.closes])
    assert series.lows == pytest.approx([0.97 * close for close in CONTROL.closes])
    assert series.highs[6:9] == (pytest.approx(1.02 * CONTROL.closes[6]), None, pytest.approx(1.02 * CONTROL.closes[8]))
    assert read_prices(FAULTY / "plain.csv", DataSettings()).highs is None
    assert read_prices(write("Date,High,Adj Close", lambda _, d, c: f"{d},{c},{c}"), DataSettings()).highs is None
