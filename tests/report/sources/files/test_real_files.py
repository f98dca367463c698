"""Files as people saved them, against readings made apart from this project."""

from datetime import date

import pytest

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.settings import Settings
from riskbrief.report.sources.load import load
from riskbrief.report.sources.request import DataSettings
from riskbrief.report.sources.window import inputs_at
from tests.support.markets import REFERENCE, real_prices, shared, weekdays


def loaded(name, **data):
    return load(DataSettings(prices=str(shared(name)), **data), None, None, None)


def right_readings():
    rows = [line.split("|")[1:-1] for line in shared("README.md").read_text().splitlines()]
    return [[cell.strip() for cell in row] for row in rows if len(row) == 6 and "`" in row[0]]


def test_twelve_real_files_give_the_right_reading():
    readings = right_readings()
    assert len(readings) == 12
    for name, column, count, first, last, close in readings:
        read = loaded(name.split("`")[1])
        dates, closes = read.closes.prices.dates, read.closes.prices.closes
        found = (read.closes.source.column, f"{len(dates):,}", str(dates[0]), str(dates[-1]), f"{closes[-1]:.2f}")
        assert found == (column, count, first, last, close), name
        assert inputs_at(read, None, Settings()).prices.dates[-1] == dates[-1]


@pytest.mark.parametrize(
    ("name", "column", "message"),
    [
        ("fred/DCOILWTICO.csv", None, "on 2020-04-20"),
        ("fred/CPIAUCSL.csv", None, "not daily"),
        ("fred/DGS10.csv", None, "yield"),
        ("formats/fredgraph_multi_new.csv", None, "--column from 'DTB6', 'DGS10'"),
        ("formats/fredgraph_multi_new.csv", "DTB6", "yield"),
        ("exports/investing_com_sp500.csv", "Change %", "column of returns"),
    ],
)
def test_real_files_that_are_no_daily_prices_are_refused(name, column, message):
    with pytest.raises(InputError, match=message):
        inputs_at(loaded(name, column=column), None, Settings())


@pytest.mark.parametrize(
    ("name", "csv"),
    [
        ("formats/VIXCLS.xlsx", "fred/VIXCLS.csv"),
        ("formats/SP500_api_observations.json", "sp500/SP500_2016-07-11_2026-11-25.csv"),
        ("vintages/SP500_fetched_2026-08-14.csv", "sp500/SP500_2016-07-11_2026-11-25.csv"),
    ],
)
def test_fred_s_other_formats_agree_with_its_csv(name, csv):
    prices, plain = loaded(name).closes.prices, real_prices(csv)
    first = plain.dates.index(prices.dates[0])
    assert len(prices.dates) > 2500
    assert prices.dates == plain.dates[first:][: len(prices.dates)]
    assert prices.closes == plain.closes[first:][: len(prices.dates)]


def test_the_reference_window_is_cut_from_the_longer_file():
    longer = loaded("sp500/SP500_2016-07-11_2026-11-25.csv", implied_vol=str(shared("fred/VIXCLS.csv")))
    inputs = inputs_at(longer, date(2026, 11, 15), Settings())
    assert inputs.prices == real_prices(REFERENCE)
    assert inputs.implied.dates == inputs.prices.dates[:-1]
    assert sorted({*inputs.holidays, *inputs.prices.dates}) == sorted(weekdays(2610, date(2026, 11, 13)))


def test_tokyo_s_long_closure_is_no_hole():
    inputs = inputs_at(loaded("fred/NIKKEI225.csv", series="NIKKEI225", max_gap_days=2), date(2019, 4, 30), Settings())
    assert (inputs.calendar, inputs.target_date) == ("Tokyo", date(2019, 5, 7))
