import io
import zipfile
from datetime import date, datetime

import openpyxl
import pytest

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.inputs import Panel, Prices
from riskbrief.report.sources.files import limits
from riskbrief.report.sources.files.read import read_implied, read_panel, read_prices
from riskbrief.report.sources.request import DataSettings
from tests.support.markets import weekdays

DATES = (date(2024, 3, 12), date(2024, 3, 13), date(2024, 3, 14))
RIGHT = Prices(DATES, (1234.5, 1240.25, 999.0))
ROWS = "2024-03-12,1234.5\n2024-03-13,1240.25\n2024-03-14,999\n"


@pytest.fixture
def read(tmp_path):
    def read(content, reader=read_prices, **options):
        path = tmp_path / "prices"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return reader(path, DataSettings(prices=str(path), **options))

    return read


def table(heading, row):
    return heading + "\n" + "".join(row.format(d=d, c=c) + "\n" for d, c in zip(DATES, RIGHT.closes, strict=True))


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize(
    ("heading", "row", "column"),
    [
        ("Date,Close,Adj Close,Volume", "{d},1,{c},7", "Adj Close"),
        ("Date,Close,Split-Adjusted Close,Dividends", "{d},1,{c},0", "Split-Adjusted Close"),
        ("Date,Close,Adj Close", "{d},{c},", "Close"),
        ("date,unadjusted close,adjOpen,adjClose", "{d},1,2,{c}", "adjClose"),
        ("Date,Prev Close,Last,Close,MA20", "{d},1,2,{c},3", "Close"),
        (",Date,DAX", "7,{d},{c}", "DAX"),
        ("Symbol,Date,Total Return Index,Volume", "X,{d},{c},5", "Total Return Index"),
        ("Index,X.Open,X.Close,X.Adjusted", "{d},1,2,{c}", "X.Adjusted"),
        ("<TICKER>,<DATE>,<TIME>,<CLOSE>,<VOL>", "X,{d:%Y%m%d},000000,{c},20240101", "<CLOSE>"),
        ("Ticker,X,X\nPrice,Open,Close\nDate,,", "{d},1,{c}", "Close"),
        ("Report,Closing prices,\n\nDate,Open,Kurs\n,EUR,EUR", "{d},1,{c}", "Kurs"),
        ("2024-03-15\nExported,2024-03-15\nDate,X", "{d},{c}", "X"),
        ("sep=;\nFecha;Último;Apertura;% var.", "{d};{c};1;1%", "Último"),
        ("日付,始値,終値", "{d:%Y年%m月%d日},1,{c}", "終値"),
        ("| Date | Close |\n|---|---|", "| {d} | {c} |", "Close"),
        ("Date    Close", " {d}   {c} ", "Close"),
        ("Date,Close", "{d},{c}\n{d},{c}\n{d},\nDate,Close\n# a remark, 5\n,", "Close"),
        ("", "{d},{c}", "column 2"),
    ],
)
def test_the_column_of_closes_is_found_and_named(read, caplog, heading, row, column):
    caplog.set_level("INFO")
    series = read(table(heading, row))
    assert (series.prices, series.source.column) == (RIGHT, column)
    assert repr(column) in caplog.text


@pytest.mark.parametrize(
    "spellings",
    [
        "12. März 2024|13 mars 2024|14 de marzo de 2024",
        "Tuesday, March 12th, 2024|Wed 13 Mar 2024 16:00:00 GMT|Mar. 14, 2024 4:00 PM",
        "12MAR2024|13mar2024|2024-Mar-14",
        "2024-03-12T00:00:00+09:00|2024-03-13 23:30:00.000-05:00|2024-03-14T21:00:00Z",
        "45363|45364|45365",
        "1710250200|1710336600|1710423000000",
        "12-Mar-24|13-Mar-24|14-Mar-24",
        "24/03/12|24/03/13|24/03/14",
    ],
)
def test_dates_in_other_spellings(read, spellings):
    rows = (f"{day};{close}\n" for day, close in zip(spellings.split("|"), RIGHT.closes, strict=True))
    assert read("Date;Close\n" + "".join(rows)).prices == RIGHT


def test_an_unsure_order_of_day_and_month_needs_the_option(read):
    text = "Date,Close\n01/02/2024,1\n01/03/2024,2\n01/04/2024,3\n"
    with pytest.raises(InputError, match=r"line 2.*'01/02/2024'.*--date-order dmy or mdy"):
        read(text)
    assert read(text, date_order="dmy").prices.dates[0] == date(2024, 2, 1)
    assert read(text, date_order="mdy").prices.dates[0] == date(2024, 1, 2)


def test_an_unsure_decimal_mark_needs_the_option_or_another_column(read):
    text = "Date;Close;Open\n2024-03-12;1.234;{}\n2024-03-13;1.240;7\n"
    with pytest.raises(InputError, match=r"line 2.*'1\.234'.*--decimal"):
        read(text.format(7))
    assert read(text.format(7), decimal="comma").prices.closes == (1234, 1240)
    assert read(text.format(7), decimal="point").prices.closes == (1.234, 1.24)
    assert read(text.format("1.230,5")).prices.closes == (1234, 1240)
    assert read(text.format(7).replace(";", ",")).prices.closes == (1.234, 1.24)


def test_local_midnights_written_in_utc_need_the_zone(read):
    days = weekdays(20)
    text = "Date,Close\n" + "".join(f"{date.fromordinal(day.toordinal() - 1)}T15:00:00Z,5\n" for day in days)
    with pytest.raises(InputError, match="--timezone"):
        read(text)
    assert read(text, timezone="Asia/Tokyo").prices.dates == days


def test_the_encoding_can_be_named(read):
    content = table("Дата;Объём;Закрытие", "{d};7;{c}").encode("cp1251")
    with pytest.raises(InputError, match="--column"):
        read(content)
    assert read(content, encoding="cp1251").prices == RIGHT


def test_columns_are_chosen_by_name_or_number(read):
    text = table("Date,SPX,VIX Close", "{d},{c},20")
    with pytest.raises(InputError, match="--implied-column from 'SPX', 'VIX Close'"):
        read(text, read_implied)
    assert read(text, column="spx").prices == read(text, column="2").prices == RIGHT
    assert read(text, read_implied, implied_column="VIX Close").prices.closes == (20, 20, 20)
    with pytest.raises(InputError, match="no values in a column 'Last'"):
        read(text, column="Last")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"Date,Close\n{ROWS}2024-03-13,7\n", r"2024-03-13 has two closes, 1240.25 \(line 3\) and 7.0 \(line 5\)"),
        ("Date,Close\n2024-03-12 10:00,1\n2024-03-12 11:00,2\n", "not daily"),
        (f"Date,Close\n{ROWS}2024-03-15,closed\n", "line 5, column 'Close': 'closed' is not a number"),
        (f"Date,Close\n{ROWS}2024-03-15,1_000\n", "line 5.*not a number"),
        (f'Date,Close\n{ROWS}2024-03-15,"12,5"\n', "line 5.*does not use the decimal point"),
        (f"Date,Close\n{ROWS}2024-03-15,1,240.25\n", "line 5 has 3 cells where 2 are expected"),
        (f"Date,Close\n{ROWS}2024-02-30,7\n", "line 5: '2024-02-30' is not a date"),
        (f"Date,Close\n{ROWS}2024-O3-15,7\n", "line 5: '2024-O3-15' is not a date"),
        (f"Date,Close\n2024-O3-11,7\n{ROWS}", "line 2: '2024-O3-11' is not a date"),
        (f"Date,Close\n{ROWS},7\n2024-03-18,7\n", "line 5: '' is not a date"),
        ("Date,Close\n13/03/2024,1\n14/03/2024,1\n03/15/2024,1\n", "line 4.*order of the others"),
        ("Date,Close\n2024-11-03,1\n2024-12-03,1\n13/03/2024,1\n", "several ways and out of order"),
        ("Date,Close,Volume\n2024-03-12,1234.5,7\n2024-03-13,12", "line 3 is cut short"),
        ('Date,Close,Note\n2024-03-12,1,"a\n2024-03-13,2,b\n', "line 2 opens a quote"),
        ("Date Adj Close Volume\n2024-03-12 1 2\n2024-03-13 1 2\n", "line 2 has 3 cells where 4"),
        ("Date,A,Date,B\n2024-03-12,1,2024-03-13,2\n", "columns 1 and 3 hold different dates"),
        (f"Date,Log return\n{ROWS}", "column of returns"),
        (f"Date,Volume\n{ROWS}", "no column of closes"),
        (f"Date,SP500_PCH\n{ROWS}", "not a price level|column of returns"),
        (table("Date,Close,X", "{d},n{c},5"), "line 2, column 'Close'"),
        ('{"units": "pch", "observations": [{"date": "2024-03-12", "value": "1"}]}', "units 'pch'"),
        ('{"observations": [{"date": "2024-03-12", "val', "not complete JSON"),
        ("<!DOCTYPE html><html>", "web page"),
        ("Date,Close\n", "no column of dates"),
        (" \n", "empty"),
        (b"\x00\x81\x8d\xff" * 99, "--encoding"),
        (b"PK\x03\x04 and no more", "damaged"),
    ],
)
def test_a_fault_is_refused_by_name(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_missing_file_or_a_folder_is_named(tmp_path):
    for path in (tmp_path / "none.csv", tmp_path):
        with pytest.raises(InputError, match=f"{path.name}: cannot be read"):
            read_prices(path, DataSettings())


def test_a_footer_with_a_number_is_skipped_aloud(read, caplog):
    assert read(f"Date,Close\n{ROWS}\nAverage,1158\nSource: an exchange\n").prices == RIGHT
    assert "Skipped line 6" in caplog.text


def test_a_workbook_with_typed_and_text_cells(read):
    rows = [[], [None, "Datum", "Schluss"], [None, DATES[0], 1234.5], [None, "13.03.2024", "1.240,25"]]
    rows.append([None, datetime.fromisoformat("2024-03-14T17:30"), 999])
    assert read(workbook(Notes=[["Made on", DATES[0]]], Data=rows), sheet="Data").prices == RIGHT
    with pytest.raises(InputError, match=r"--sheet from 'Sheet', 'A', 'B'"):
        read(workbook(A=rows, B=rows))
    with pytest.raises(InputError, match=r"row 6.*'#DIV/0!' is not a number"):
        read(workbook(A=[*rows, [None, date(2024, 3, 15), "#DIV/0!"]]))


def test_the_units_in_a_fred_workbook_are_respected(read):
    def fred_workbook(units):
        about = [["X", f"Title, with a comma, {units}, Daily, Not Seasonally Adjusted"]]
        return workbook(README=about, Daily=[["observation_date", "X"], *zip(DATES, RIGHT.closes, strict=True)])

    assert read(fred_workbook("Dollars per Barrel")).prices == RIGHT
    with pytest.raises(InputError, match="'Percent', which is not a price level"):
        read(fred_workbook("Percent"))


@pytest.mark.parametrize(
    "text",
    [
        "Date,LOW,A,Note\n2024-03-12,,1,x\n2024-03-13,4,2,y\n2024-03-14,,,\n",
        "Price,Close,Close,Open,Open\nTicker,A,LOW,A,LOW\nDate,,,,\n2024-03-12,1,,9,9\n2024-03-13,2,4,9,9\n",
        "Date,A.Close,A.Adjusted,LOW.Close,LOW.Adjusted\n2024-03-12,9,1,9,NA\n2024-03-13,9,2,9,4\n",
        "Date,Ticker,Open,Close\n2024-03-13,LOW,9,4\n2024-03-12,LOW,9,\n2024-03-12,A,9,1\n2024-03-13,A,9,2\n",
    ],
    ids=["wide", "two rows of headings", "joined headings", "long"],
)
def test_a_panel_in_any_layout(read, text):
    assert read(text, read_panel) == Panel(DATES[:2], {"A": (1, 2), "LOW": (None, 4)})


def test_tickers_that_are_also_words_stay_in_a_panel(read):
    tickers = ["A Growth", "A Value", "ADJ", "B Value", "LAST", "OPEN", "RET"]
    assert list(read(table("Date," + ",".join(tickers), "{d}" + ",{c}" * 7), read_panel).closes) == tickers


@pytest.mark.parametrize(("heading", "message"), [("Date,Open,High,Close", "one asset"), ("Date,A,B,A", "both named")])
def test_what_is_no_panel_is_refused(read, heading, message):
    with pytest.raises(InputError, match=message):
        read(table(heading, "{d},1,2,3"), read_panel)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"x" * (limits.MAX_BYTES + 1), "larger than 40 MB"),
        (lambda: "2024-03-12,1\n" * (limits.MAX_ROWS + 1), "more than 200,000 rows"),
        (lambda: "2024-03-12" + ",1" * limits.MAX_COLUMNS, "more than 2,000 columns"),
        (lambda: ("2024-03-12" + "," * 1999 + "\n") * 1300, "more than 2,500,000 cells"),
        (lambda: '[{"a":' + "[" * 100_000, "not complete JSON"),
    ],
)
def test_a_file_past_a_limit_is_refused(read, make, message):
    with pytest.raises(InputError, match=message):
        read(make())


@pytest.mark.parametrize("corner", ["XFD1048576", "CA1000000", "Z100000"])
def test_a_small_workbook_with_a_vast_sheet_is_refused(read, corner):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active[corner] = 1
    book.save(content := io.BytesIO())
    with pytest.raises(InputError, match="past the limit of 1,500,000 cells"):
        read(content.getvalue())


def test_a_zip_bomb_is_refused_unopened(read):
    with zipfile.ZipFile(content := io.BytesIO(workbook()), "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings2.xml", bytes(limits.MAX_UNPACKED_BYTES))
    with pytest.raises(InputError, match="unpacks to more than 80 MB"):
        read(content.getvalue())


def test_a_sound_archive_that_the_library_cannot_open_is_not_called_damaged(read):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("Index/Document.iwa", "another program's spreadsheet")
    with pytest.raises(InputError, match=r"could not be opened \('.+'\); save its prices as CSV"):
        read(content.getvalue())


def test_other_columns_that_disagree_on_the_decimal_mark_settle_nothing(read):
    with pytest.raises(InputError, match="--decimal"):
        read('Date,Close,Open,Change\n2024-03-12,1.234,1.5,"0,5%"\n2024-03-13,1.240,1.5,"0,5%"\n')
