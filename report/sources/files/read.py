"""Read the closes in a file, or say why not."""

import logging
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from itertools import compress
from pathlib import Path

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.inputs import Panel, Prices, Source
from riskbrief.report.sources.files import limits, numbers
from riskbrief.report.sources.files.cells import check_size, shown
from riskbrief.report.sources.files.columns import asset_columns, price_column, ticker_column
from riskbrief.report.sources.files.dates import read_dates
from riskbrief.report.sources.files.table import Column, Table, find_table
from riskbrief.report.sources.files.text import text_grid
from riskbrief.report.sources.request import DataSettings, DecimalMark
from riskbrief.report.sources.series import Series
from riskbrief.report.sources.units import check_price_level

log = logging.getLogger(__name__)

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
Closes = Sequence[float | None]


def read_prices(path: Path, options: DataSettings) -> Series:
    with _naming(path):
        table = _table(path, options.encoding, options.sheet, "--sheet")
        column = price_column(table.columns, options.column, "--column")
        check_price_level(column.heading, _stated_units(table, column))
        return _series(path, table, column, options)


def read_implied(path: Path, options: DataSettings) -> Series:
    with _naming(path):
        table = _table(path, options.encoding, options.implied_sheet, "--implied-sheet")
        return _series(path, table, price_column(table.columns, options.implied_column, "--implied-column"), options)


def read_panel(path: Path, options: DataSettings) -> Panel:
    with _naming(path):
        table = _table(path, options.encoding, options.panel_sheet, "--panel-sheet")
        days = read_dates(table.dates, table.place, options)
        tickers = ticker_column(table.columns)
        panel = _long_panel(table, days, tickers, options) if tickers else _wide_panel(table, days, options)
    log.info("Read %d assets on %d days from %s", len(panel.closes), len(panel.dates), path.name)
    return panel


def source_of(path: Path, column: str = "") -> Source:
    """Without the folder, which belongs to this machine. A file's name need not be valid text."""
    return Source(kind="file", name=os.fsencode(path.name).decode(errors="replace"), column=column)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _table(path: Path, encoding: str | None, sheet: str | None, sheet_option: str) -> Table:
    content = _content(path)
    if content.startswith(WORKBOOK_SIGNATURES):
        from riskbrief.report.sources.files.workbook import workbook_grid

        return find_table(workbook_grid(content, sheet, sheet_option))
    return find_table(text_grid(content, encoding))


def _content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limits.MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot be read: {getattr(error, 'strerror', error)}") from None
    if len(content) > limits.MAX_BYTES:
        raise InputError(f"it is larger than {limits.MAX_BYTES // 10**6} MB, which is the limit")
    if not content.strip():
        raise InputError("it is empty")
    if content.startswith(b"\x1f\x8b"):
        raise InputError("it is compressed with gzip; unpack it first")
    return content


def _stated_units(table: Table, column: Column) -> str | None:
    """FRED's workbooks describe each series beside its id: title, units, frequency, adjustment."""
    described = (row[1][:1000] for row in table.notes if len(row) > 1 and row[0] == column.heading)
    found = (re.search(r", ([^,]+), (Daily|Weekly|Biweekly|Monthly|Quarterly|Annual)\b", text) for text in described)
    return next((match[1] for match in found if match), None)


def _series(path: Path, table: Table, column: Column, options: DataSettings) -> Series:
    days = read_dates(table.dates, table.place, options)
    closes = _closes(table, column, _decimal_mark(table, [column], options.decimal))
    by_day = _by_day(table, days, closes, range(len(days)))
    if not by_day:
        raise InputError(f"the column {shown(column.name)} holds no prices")
    dates = tuple(sorted(by_day))
    log.info("Read %d values, %s to %s, from column %r of %s", len(dates), dates[0], dates[-1], column.name, path.name)
    return Series(source_of(path, column.name), Prices(dates, tuple(map(by_day.__getitem__, dates))))


def _wide_panel(table: Table, days: list[date], options: DataSettings) -> Panel:
    columns = asset_columns(table.columns)
    mark = _decimal_mark(table, list(columns.values()), options.decimal)
    dates, rows = sorted(set(days)), range(len(days))

    def aligned(closes: Closes) -> Closes:
        return closes if dates == days else list(map(_by_day(table, days, closes, rows).get, dates))

    return _panel(dates, {name: aligned(_closes(table, column, mark)) for name, column in columns.items()})


def _long_panel(table: Table, days: list[date], tickers: Column, options: DataSettings) -> Panel:
    column = price_column([other for other in table.columns if other is not tickers], None, "a heading such as Close")
    closes = _closes(table, column, _decimal_mark(table, [column], options.decimal))
    rows: dict[str, list[int]] = {}
    for row, ticker in enumerate(tickers.cells):
        if not ticker:
            raise InputError(f"{table.place(row)} names no asset")
        rows.setdefault(ticker, []).append(row)
    dates = sorted(set(days))
    check_size(0, len(rows), len(rows) * len(dates))
    return _panel(dates, {name: list(map(_by_day(table, days, closes, own).get, dates)) for name, own in rows.items()})


def _panel(dates: list[date], closes: dict[str, Closes]) -> Panel:
    """The assets in order of name, on the days when any has a close."""
    kept = [any(column[row] is not None for column in closes.values()) for row in range(len(dates))]
    names = sorted(closes, key=str.casefold)
    return Panel(tuple(compress(dates, kept)), {name: tuple(compress(closes[name], kept)) for name in names})


def _decimal_mark(table: Table, columns: list[Column], chosen: DecimalMark | None) -> DecimalMark:
    mark = (
        numbers.decimal_mark(column.cells for column in columns)
        or chosen
        or numbers.decimal_mark(column.cells for column in table.columns)
    )
    if mark is None:
        for column in columns:
            # Between commas, a point in every number is a decimal point.
            if table.separator != "," or not all("." in cell or numbers.is_blank(cell) for cell in column.cells):
                numbers.check_unambiguous(column.cells, table.place)
    return mark or "point"


def _closes(table: Table, column: Column, mark: DecimalMark) -> Closes:
    return numbers.read_numbers(column.cells, mark, lambda row: f"{table.place(row)}, column {shown(column.name)}")


def _by_day(table: Table, days: list[date], closes: Closes, rows: Sequence[int]) -> dict[date, float]:
    """A date may be repeated only with the same close."""
    by_day: dict[date, float] = {}
    for row in rows:
        close = closes[row]
        if close is not None and by_day.setdefault(days[row], close) != close:
            first = next(other for other in rows if days[other] == days[row] and closes[other] is not None)
            several = table.dates[first] != table.dates[row] or 2 * len({days[i] for i in rows}) <= len(rows)
            raise InputError(
                f"{days[row]} has two closes, {closes[first]} ({table.place(first)}) and {close} ({table.place(row)}); "
                + ("this is not daily data for one series" if several else "remove the wrong one")
            )
    return by_day
