"""`--formats xlsx`, read back with openpyxl and compared with the edition's CSV files."""

import datetime
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

import riskbrief
from riskbrief.analysis.results import Table
from riskbrief.analysis.settings import ReportSettings
from riskbrief.report.document.model import Masthead
from riskbrief.report.workbook.model import Column, Figure, Grid, Paragraph, Sheet
from riskbrief.report.workbook.write import workbook_bytes
from tests.support.books import factor_closes, write_wide
from tests.support.commands import succeed
from tests.support.markets import invented_prices, write_csv
from tests.support.outside import vendor_columns, write_columns

PRICES = invented_prices(1250)
SERIES_SETTINGS = '[report]\nposition = 10_000_000\ncurrency = "USD"\nlimit = 1000\ndisclaimer = "For the board."'
BOOK_SETTINGS = """
stress = [
    { name = "2020-03-16", shocks = { S0 = -0.2, S1 = -0.1 } },
    { name = "Early", from = 1987-10-01, to = 1987-10-30 },
]
limit = [
    { name = "Shock", stress = "2020-03-16", money = 400_000 },
    { name = "Gross", measure = "gross", share_of_nav = 4 },
    { name = "Month", measure = "var_99", days = 20, money = 1e9 },
    { name = "Crash", stress = "Early", money = 1 },
]
"""


def built(folder, settings, *arguments):
    (folder / "settings.toml").write_text(settings)
    where = ("--out", folder / "editions", "--config", folder / "settings.toml")
    succeed(*arguments, "--series", "X", "--formats", "xlsx", *where)
    return folder / "editions/X/latest"


@pytest.fixture(scope="module")
def series(tmp_path_factory):
    folder = tmp_path_factory.mktemp("series")
    return built(folder, SERIES_SETTINGS, "build", "--prices", write_csv(folder / "closes.csv", PRICES))


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    holdings = folder / "holdings.csv"
    holdings.write_text("instrument,value,currency,group\nS0,3e6,EUR,=1+1\nS1,-1e6,EUR,https://example.com\n")
    prices = write_wide(folder / "prices.csv", factor_closes(2, 1250))
    return built(folder, BOOK_SETTINGS, "build", "--holdings", holdings, "--prices", prices)


def opened(edition):
    return openpyxl.load_workbook(edition / "report.xlsx")


def listed(sheet):
    """The table under a sheet's filter."""
    headings, *rows = ([cell.value for cell in row] for row in sheet[sheet.auto_filter.ref])
    return pd.DataFrame(rows, columns=headings)


def labelled(sheet):
    return {row[0].value: row[1:] for row in sheet.iter_rows() if row[0].value}


def stored(edition, name):
    return riskbrief.load(edition).table(name)


def test_the_summary_of_a_series_has_page_ones_numbers_and_warnings(series):
    rows = labelled(opened(series)["Summary"])
    var = stored(series, "headline").set_index("measure").loc["var_99"]
    assert rows["Measure"][0].value == "Loss (USD)"
    money, share, *_ = rows["1-day VaR 99%"]
    assert (money.value, money.number_format) == (var["money"], "#,##0")
    assert (share.value, share.number_format) == (pytest.approx(money.value / 10_000_000), "0.00%")
    assert rows["Day that is forecast"][0].value == datetime.datetime.fromisoformat("2024-07-01")
    assert rows["Day that is forecast"][0].number_format == "yyyy-mm-dd"
    assert any("a limit is breached" in text for text in rows)
    assert {"For the board.", "Source: the file closes.csv, column TEST."} <= rows.keys()


def test_exceptions_and_forecasts_are_those_of_the_tables(series):
    sheets = opened(series)
    exceptions, expected = listed(sheets["Exceptions"]), stored(series, "exceptions")
    assert len(expected)
    assert list(exceptions["Date"]) == list(expected["date"])
    assert list(exceptions["VaR 99% (log return)"]) == list(expected["var_99"])
    forecasts, expected = listed(sheets["Forecasts"]), stored(series, "forecasts").query("model == 'headline'")[::-1]
    assert list(forecasts["For the day"]) == list(expected["target_date"])
    assert list(forecasts["ES 97.5% (log return)"]) == list(expected["es_975"])


def test_a_book_is_in_money_and_its_components_add_up(book):
    sheets = opened(book)
    positions, summary = listed(sheets["Positions"]), labelled(sheets["Summary"])
    assert dict(zip(positions["Instrument"], positions["Value (EUR)"], strict=True)) == {"S0": 3e6, "S1": -1e6}
    var, share, *_ = (cell.value for cell in summary["1-day VaR 99%"])
    assert positions["Component VaR 99% (EUR)"].sum() == pytest.approx(var)
    assert share * summary["Net asset value (EUR)"][0].value == pytest.approx(var)
    assert listed(sheets["Forecasts"])["VaR 99% (EUR)"][0] == pytest.approx(var)
    assert list(listed(sheets["Exceptions"])["Profit or loss (EUR)"]) == list(stored(book, "exceptions")["pnl"])
    assert set(positions["Group"]) == {"=1+1", "https://example.com"}


def test_each_kind_has_the_sheets_that_apply(series, book):
    assert opened(series).sheetnames == ["Summary", "Limits", "Stress", "Exceptions", "Forecasts"]
    assert opened(book).sheetnames == ["Summary", "Positions", "Limits", "Stress", "Exceptions", "Forecasts"]


def test_stress_and_limits_agree_with_a_sum_by_hand(book):
    stress, limits = (
        listed(opened(book)[name]).set_index(key) for name, key in [("Stress", "Scenario"), ("Limits", "Limit")]
    )
    assert stress.loc["2020-03-16", "Profit or loss (EUR)"] == pytest.approx(-0.2 * 3e6 + 0.1 * 1e6)
    assert stress.loc["2020-03-16", "Share of net asset value"] == pytest.approx(-0.25)
    assert pd.isna(stress.loc["Early", "Profit or loss (EUR)"])
    assert stress.loc["Early", "Why there is no result"].startswith("the history starts on")
    assert limits["State"].to_dict() == {
        "Shock": "BREACHED",
        "Crash": "Not measured",
        "Gross": "Within",
        "Month": "Within",
    }
    assert limits["Over trading days"].dropna().to_dict() == {"Month": 20}
    assert list(limits["Use"][["Shock", "Gross"]]) == pytest.approx([1.25, 0.5])
    assert "2020-03-16" in set(stored(book, "stress")["scenario"])
    assert stored(book, "limits")["stress"][0] == "2020-03-16"


def test_a_short_position_says_so_beside_its_log_returns(tmp_path):
    report = riskbrief.analyse(pd.Series(PRICES.closes, PRICES.dates), settings={"report": {"position": -1e6}})
    sheets = openpyxl.load_workbook(report.write(tmp_path / "short.xlsx"))
    for name in ("Summary", "Exceptions", "Forecasts"):
        assert any(str(text).startswith("The position is short") for text in labelled(sheets[name]))


def test_a_backtest_keeps_the_level_and_the_small_units_of_its_file(tmp_path):
    given = vendor_columns()
    columns = {"date": given["date"], "pnl": np.divide(given["pnl"], 1e7), "var_95": np.divide(given["var_99"], 1.6e7)}
    edition = built(tmp_path, "", "backtest", write_columns(tmp_path / "vendor.csv", columns))
    sheets = opened(edition)
    assert sheets.sheetnames == ["Summary", "Exceptions", "Tests"]
    exceptions = listed(sheets["Exceptions"])
    assert len(exceptions) == (-columns["pnl"] > columns["var_95"]).sum() > 0
    assert list(exceptions["VaR 95%"]) == list(stored(edition, "exceptions")["var_95"])
    assert sheets["Exceptions"].cell(sheets["Exceptions"].max_row, 2).number_format == "#,##0.0000"
    assert list(listed(sheets["Tests"])["p-value"]) == list(stored(edition, "backtests")["p_value"])
    assert labelled(sheets["Summary"])["Confidence of its VaR"][0].value == 0.95


def numbers_in(edition):
    cells = (cell.value for sheet in opened(edition) for row in sheet.iter_rows() for cell in row)
    return [cell for cell in cells if isinstance(cell, float)]


def test_it_holds_no_closes_and_no_daily_results_but_exceptions_and_the_worst(series, book):
    assert not np.isin(PRICES.closes, numbers_in(series)).any()
    for edition, table, column in ((series, "forecasts", "realized"), (book, "book_forecasts", "pnl")):
        daily = stored(edition, table).query("model == 'headline'")[column].dropna()[:-1]  # a summary gives the last
        allowed = {*stored(edition, "exceptions")[column], *stored(edition, "stress")["pnl"]}
        assert set(daily[daily.isin(numbers_in(edition))]) == allowed & set(daily)
        assert 0 < len(stored(edition, "exceptions")) < len(daily) / 10


def test_the_bytes_do_not_depend_on_the_clock_and_verify_holds(book):
    with zipfile.ZipFile(book / "report.xlsx") as archive:
        assert {member.date_time[0] for member in archive.infolist()} == {1980}
    properties = opened(book).properties
    assert properties.created == properties.modified == datetime.datetime.fromisoformat("2024-06-28")
    assert "verified: the hashes hold, and a rebuild gives the same" in succeed("verify", book).stdout
    assert not (book / "figures").exists()


def test_python_writes_it_for_a_young_series_without_a_position(tmp_path):
    closes = pd.Series(PRICES.closes, PRICES.dates).head(301)
    sheets = openpyxl.load_workbook(riskbrief.analyse(closes).write(tmp_path / "young.xlsx"))
    rows = labelled(sheets["Summary"])
    assert rows["1-day VaR 99%"][0].value > 0
    assert not {"Limits", "Stress"} & set(sheets.sheetnames)
    assert listed(sheets["Forecasts"])["Made at the close of"][0].date() == closes.index[-1]
    assert "money" not in str([cell.value for cell in rows["Measure"]])


def written(blocks, title="Risk"):
    masthead = Masthead(title=title, subject="X", dateline="", date=PRICES.dates[-1], style=ReportSettings())
    return workbook_bytes([Sheet("A", blocks)], masthead, 0)


@pytest.mark.parametrize(
    "text",
    ["=1+1", "{=A1}", "+1", "@A1", "https://example.com", "mailto:a@example.com", "007", "TRUE", "<r><t>&</t></r>"],
)
def test_text_stays_text(text):
    grid = Grid(Table(("name",), {"name": [text]}), [Column("name", text)])
    content = written([Paragraph(text), grid, [Figure(text, text)]], title=text)
    cells = [cell for row in openpyxl.load_workbook(io.BytesIO(content))["A"].iter_rows() for cell in row if cell.value]
    assert [cell.value for cell in cells] == [f"{text}: X", *[text] * 5]
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}


def test_a_date_before_the_first_that_spreadsheets_have_is_text():
    grid = Grid(Table(("date",), {"date": ["1899-12-18", "1900-03-01"]}), [Column("date", "Date", "date")])
    dates = listed(openpyxl.load_workbook(io.BytesIO(written([grid])))["A"])["Date"]
    assert list(dates) == ["1899-12-18", datetime.datetime.fromisoformat("1900-03-01")]
