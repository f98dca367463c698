import pickle
import subprocess
import sys
from datetime import date, timedelta

import holidays
import msgspec
import numpy as np
import pytest

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.inputs import Panel, Prices, Source
from riskbrief.analysis.settings import Settings
from riskbrief.report.sources import demo
from riskbrief.report.sources.load import load
from riskbrief.report.sources.request import DataSettings
from riskbrief.report.sources.series import Loaded, Series
from riskbrief.report.sources.window import inputs_at
from tests.support.markets import invented_prices, weekdays, write_csv

FILE = Source(kind="file", name="a.csv")
DAYS = weekdays(300)
NYSE = holidays.financial_holidays("NYSE")


def series(dates, closes=None):
    return Series(FILE, Prices(tuple(dates), tuple(closes or [20.0 + day.toordinal() % 17 for day in dates])))


def cut(dates=DAYS, closes=None, *, as_of=None, implied=None, assets=None, **data):
    loaded = Loaded(
        data=DataSettings(**{"prices": "a.csv"} | data),
        closes=series(dates, closes),
        implied=implied,
        panel=assets,
        panel_source=FILE if assets else None,
    )
    return inputs_at(loaded, as_of, Settings())


def every_day(count, last):
    return [last - timedelta(back) for back in reversed(range(count))]


@pytest.mark.parametrize(
    ("as_of", "first", "last"),
    [
        (None, date(2014, 6, 30), date(2024, 6, 28)),
        (date(2024, 6, 23), date(2014, 6, 23), date(2024, 6, 21)),
        (date(2024, 6, 25), date(2014, 6, 26), date(2024, 6, 25)),
        (date(2024, 2, 29), date(2014, 3, 3), date(2024, 2, 29)),
    ],
)
def test_the_window_is_the_ten_years_to_the_last_close(as_of, first, last):
    dates = cut(weekdays(2800), as_of=as_of).prices.dates
    assert (dates[0], dates[-1]) == (first, last)


def test_start_and_as_of_set_the_window_or_are_refused():
    assert cut(start=DAYS[10], as_of=DAYS[20]).prices.dates == DAYS[10:21]
    with pytest.raises(InputError, match="no close on or before --as-of 2001-01-01"):
        cut(as_of=date(2001, 1, 1))
    with pytest.raises(InputError, match="--start 2030-01-01 is after the last close"):
        cut(start=date(2030, 1, 1))


def test_nothing_after_the_last_close_changes_the_inputs():
    later = [*DAYS, *every_day(400, date(2026, 1, 1))]
    panel = Panel(tuple(later), {"A": (5.0,) * 700, "NEW": (None,) * 300 + (-1.0,) * 400})
    whole = cut(later, as_of=DAYS[-1], implied=series(later), assets=panel)
    assert whole == cut(as_of=DAYS[-1], implied=series(DAYS), assets=Panel(DAYS, {"A": (5.0,) * 300}))


def test_the_target_date_skips_the_exchange_s_holidays():
    inputs = cut([day for day in weekdays(300, date(2024, 7, 3)) if day not in NYSE])
    assert (inputs.calendar, inputs.target_date, inputs.holidays[-1]) == ("NYSE", date(2024, 7, 5), date(2024, 6, 19))


@pytest.mark.parametrize("name", ["SP500", "MINE"])
def test_an_exchange_is_recognised_by_its_holidays_and_only_by_an_exact_match(name):
    london = holidays.financial_holidays("XLON")
    dates = [day for day in weekdays(800, date(2024, 8, 23)) if day not in london]
    inputs = cut(dates, series=name)
    assert (inputs.calendar, inputs.target_date) == ("London", date(2024, 8, 27))  # after the summer bank holiday
    assert cut(dates[:-9] + dates[-8:], series=name).calendar == "weekdays"


def test_a_calendar_that_the_closes_contradict_is_not_trusted():
    dates = weekdays(300, date(2024, 7, 3))
    inputs = cut(dates)
    assert (inputs.series, inputs.calendar, inputs.target_date) == ("SP500", "weekdays", date(2024, 7, 4))
    with pytest.raises(InputError, match=r"--calendar NYSE does not fit.*2024-06-19"):
        cut(dates, calendar="NYSE")
    with pytest.raises(InputError, match="--calendar MOON is unknown"):
        cut(calendar="moon")


@pytest.mark.parametrize(
    ("shut", "name", "target"), [((), "every day", 28), ((4, 5), "Sunday to Thursday", 30), ((5, 6), "weekdays", 28)]
)
def test_the_week_is_inferred(shut, name, target):
    inputs = cut([day for day in every_day(400, date(2024, 6, 27)) if day.weekday() not in shut], series="X")
    assert (inputs.calendar, inputs.target_date) == (name, date(2024, 6, target))


def test_holidays_do_not_count_as_staleness_and_a_source_may_be_late():
    dates = [day for day in weekdays(300, date(2024, 7, 3)) if day not in NYSE]
    assert [cut(dates, as_of=date(2024, 7, day), prices=None).stale_days for day in (5, 7, 8)] == [0, 0, 2]
    assert [cut(dates, as_of=date(2024, 7, 8), late_days=late).stale_days for late in (0, 1)] == [2, 0]


def test_a_long_hole_is_refused_with_options_that_settle_it():
    assert len(cut(DAYS[:100] + DAYS[110:]).prices.dates) == 290
    holed = DAYS[:100] + DAYS[111:]
    with pytest.raises(InputError, match=f"between {DAYS[99]} and {DAYS[111]}.*--start {DAYS[111]}.*--max-gap-days 11"):
        cut(holed)
    assert cut(holed, start=DAYS[111]).prices.dates == DAYS[111:]
    assert cut(holed, max_gap_days=11).prices.dates == holed


@pytest.mark.parametrize("dates", [DAYS[::5], DAYS[::21], DAYS[:100:5] + DAYS[100:]], ids=["weekly", "monthly", "part"])
def test_data_that_is_not_daily_is_refused(dates):
    with pytest.raises(InputError, match="not daily data"):
        cut(dates)


def test_a_price_of_zero_is_refused_only_inside_the_window():
    closes = [0.0] + [50.0] * 299
    with pytest.raises(InputError, match=f"is 0 on {DAYS[0]}"):
        cut(closes=closes)
    assert cut(closes=closes, start=DAYS[1]).prices.closes == (50.0,) * 299


def test_returns_are_refused_but_a_price_near_one_is_not():
    returns = np.random.default_rng(0).normal(0, 0.01, 300)
    with pytest.raises(InputError, match="looks like returns"):
        cut(closes=returns.tolist())
    with pytest.raises(InputError, match="looks like gross returns"):
        cut(closes=(1 + returns).tolist())
    assert len(cut(closes=np.exp(np.cumsum(returns / 50)).tolist()).prices.closes) == 300


def test_implied_volatility_is_kept_on_days_of_the_window_only():
    implied = series([day for day in every_day(900, date(2024, 9, 1)) if day != DAYS[7]])
    assert cut(implied=implied).implied.dates == DAYS[:7] + DAYS[8:-1]


@pytest.mark.parametrize(
    ("implied", "message"),
    [
        (series(DAYS, [0.2] * 300), "percentage points"),
        (series(DAYS, [4000.0] * 300), "percentage points"),
        (series(weekdays(50, date(2001, 1, 1))), "no value on any day"),
        (series(DAYS[::21]), "not daily"),
        (series(DAYS, [20.0] * 200 + [2000.0] + [20.0] * 99), "power of ten"),
    ],
)
def test_what_cannot_be_an_implied_volatility_is_refused(implied, message):
    with pytest.raises(InputError, match=message):
        cut(implied=implied)


def test_a_bad_close_in_a_panel_is_named():
    with pytest.raises(InputError, match=f"'B'.* is 0 on {DAYS[-1]}"):
        cut(assets=Panel(DAYS, {"A": (5.0,) * 300, "B": (5.0,) * 299 + (0.0,)}))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"demo": True, "prices": "a.csv"}, "cannot be used with --prices"),
        ({"demo": True, "series": "DJIA"}, "cannot be used with --series"),
        ({"column": "Close"}, "need --prices"),
        ({"encoding": "base64"}, "--encoding 'base64' is unknown"),
        ({"timezone": "../Mars"}, "--timezone '../Mars' is unknown"),
    ],
)
def test_wrong_usage_is_named(table, message):
    with pytest.raises(msgspec.ValidationError, match=message):
        msgspec.convert(table, DataSettings)


def test_the_demo_is_skfolio_s_data(tmp_path):
    loaded = pickle.loads(pickle.dumps(load(DataSettings(demo=True), None, tmp_path, None)))
    inputs = inputs_at(loaded, None, Settings())
    assert (inputs.series, inputs.source.kind, inputs.calendar, inputs.implied) == ("DEMO", "demo", "NYSE", None)
    assert len(inputs.prices.dates) > 2500
    assert (len(inputs.panel.closes), inputs.panel.dates[0]) == (20, date(2007, 12, 3))
    assert inputs.panel.dates[-2500:] == inputs.prices.dates[-2500:]


def test_the_demo_without_its_extra_says_what_to_install(monkeypatch):
    monkeypatch.setattr(demo, "find_spec", lambda _: None)
    with pytest.raises(InputError, match="pip install skfolio"):
        demo.demo_closes()


def test_a_file_needs_no_heavy_import_and_is_not_cited_as_the_sp500(tmp_path):
    script = """
import sys
from riskbrief.analysis.settings import Settings
from riskbrief.report.sources.window import inputs_at
from riskbrief.report.sources.load import load
from riskbrief.report.sources.request import DataSettings
inputs = inputs_at(load(DataSettings(prices=sys.argv[1]), None, None, None), None, Settings())
print(repr(inputs.source.title), inputs.implied, {"numpy", "pandas", "requests", "python_calamine"} & set(sys.modules))
"""
    path = write_csv(tmp_path / "a.csv", invented_prices(50))
    assert subprocess.check_output([sys.executable, "-c", script, path], text=True) == "'' None set()\n"
