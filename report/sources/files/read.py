"""Read the closes in a file, or say why not."""

import logging
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from itertools import compress, pairwise
from pathlib import Path

from msgspec.structs import replace

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.inputs import Correction, Panel, Prices, Source
from riskbrief.report.sources.calendars import repeats_on_shut_days
from riskbrief.report.sources.files import limits, numbers
from riskbrief.report.sources.files.asset import AssetReader
from riskbrief.report.sources.files.cells import Grid, check_size, shown
from riskbrief.report.sources.files.columns import asset_columns, holds_one_asset, price_column, ticker_column
from riskbrief.report.sources.files.dates import intraday_row, read_dates
from riskbrief.report.sources.files.table import Column, Table, find_table
from riskbrief.report.sources.files.text import text_grid
from riskbrief.report.sources.request import DataSettings, DecimalMark
from riskbrief.report.sources.series import Series
from riskbrief.report.sources.units import check_not_a_yield, check_price_level

log = logging.getLogger(__name__)

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
CORRECTION_WORDS = {
    "split": "adjusted the closes for a split",
    "payout": "adjusted the closes for a payout",
    "previous_close": "adjusted the closes to the stated previous close",
    "no_trading": "left out a day without trading",
    "intraday": "left out an intraday price, which is no close,",
}
Closes = Sequence[float | None]


def read_prices(path: Path, options: DataSettings, *, keep_faults: bool = False) -> Series:
    """The corrected prices. A day whose close cannot be read is refused, or with `keep_faults` left to the window."""
    with naming(path):
        table = _table(path, options, options.sheet, "--sheet")
        column = price_column(table.columns, options.column, "--column")
        check_price_level(column.heading, _stated_units(table, column))
        check_not_a_yield(options.series or path.stem)
        reader = _reader(table, column, options)
        series = reader.prices(source_of(path, column.name), range(len(table.dates)), options.calendar)
        return _finished(series, path, keep_faults=keep_faults)


def read_implied(path: Path, options: DataSettings) -> Series:
    """The values as they stand. A day whose value cannot be read is left to the window."""
    with naming(path):
        table = _table(path, options, options.implied_sheet, "--implied-sheet")
        column = price_column(table.columns, options.implied_column, "--implied-column")
        reader = _reader(table, column, _unshifted(options))
        series, _ = reader.closes(source_of(path, column.name), range(len(table.dates)))
        return _finished(series, path, keep_faults=True)


def read_panel(path: Path, options: DataSettings) -> Panel:
    if options.prices is None or path != Path(options.prices):
        options = _unshifted(options)
    with naming(path):
        table = _table(path, options, options.panel_sheet, "--panel-sheet")
        tickers = ticker_column(table.columns, options.asset_column)
        panel = _long_panel(path, table, tickers, options) if tickers else _wide_panel(path, table, options)
    log.info("Read %d assets on %d days from %s", len(panel.closes), len(panel.dates), path.name)
    return panel


def read_assets(path: Path, options: DataSettings) -> dict[str, Prices]:
    """Return each series of a wide or a long file by name, or the one in any other by heading. It may be a yield."""
    with naming(path):
        table = _table(path, options, options.sheet, "--sheet")
        tickers = ticker_column(table.columns, options.asset_column)
        if not tickers and holds_one_asset(table.columns):
            column = price_column(table.columns, options.column, "--column")
            series = _reader(table, column, options).prices(source_of(path), range(len(table.dates)), None)
            series.check_faults(date.min, date.max)
            _log_corrections(series.corrections, path)
            return {column.heading: series.prices}
        panel = _long_panel(path, table, tickers, options) if tickers else _wide_panel(path, table, options)
    return {
        name: Prices(
            tuple(day for day, close in zip(panel.dates, closes, strict=True) if close is not None),
            tuple(close for close in closes if close is not None),
        )
        for name, closes in panel.closes.items()
    }


def source_of(path: Path, column: str = "") -> Source:
    """Without the folder, which belongs to this machine. A file's name need not be valid text."""
    return Source(kind="file", name=os.fsencode(path.name).decode(errors="replace"), column=column)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _table(path: Path, options: DataSettings, sheet: str | None, sheet_option: str) -> Table:
    return find_table(read_grid(path, options.encoding, sheet, sheet_option), options.date_column)


def read_grid(path: Path, encoding: str | None, sheet: str | None, sheet_option: str, *, dated: bool = True) -> Grid:
    """The cells of a file. Unless its rows are `dated`, as holdings are not, dates play no part in finding them."""
    content = _content(path)
    if content.startswith(WORKBOOK_SIGNATURES):
        from riskbrief.report.sources.files.workbook import workbook_grid

        return workbook_grid(content, sheet, sheet_option, dated=dated)
    return text_grid(content, encoding, dated=dated)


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


def _unshifted(options: DataSettings) -> DataSettings:
    """Only the file of --prices has its dates moved by --shift-days."""
    return replace(options, shift_days=None) if options.shift_days else options


def _reader(table: Table, column: Column, options: DataSettings) -> AssetReader:
    days = read_dates(table.dates, table.place, options)
    return AssetReader(table, days, column, decimal_mark_of(table, [column], options.decimal))


def _finished(series: Series, path: Path, *, keep_faults: bool) -> Series:
    dates, column = series.prices.dates, series.source.column
    if not keep_faults or len(series.faults) > len(dates):
        series.check_faults(date.min, date.max)
    if not dates:
        raise InputError(f"the column {shown(column)} holds no prices")
    log.info("Read %d values, %s to %s, from column %r of %s", len(dates), dates[0], dates[-1], column, path.name)
    _log_corrections(series.corrections, path)
    return replace(series, faults={day: f"{path}: {fault}" for day, fault in series.faults.items()})


def _log_corrections(corrections: Sequence[Correction], path: Path) -> None:
    for kind, words in CORRECTION_WORDS.items():
        if days := [each.date for each in corrections if each.kind == kind]:
            when = f"on {days[0]}" if len(days) == 1 else f"{len(days)} times, last on {max(days)}"
            log.warning("%s: %s %s", path.name, words, when)


def _wide_panel(path: Path, table: Table, options: DataSettings) -> Panel:
    days, columns = read_dates(table.dates, table.place, options), asset_columns(table.columns)
    mark = decimal_mark_of(table, list(columns.values()), options.decimal)
    dates, rows = sorted(set(days)), range(len(days))

    def aligned(column: Column) -> Closes:
        if len(dates) < len(days):
            return _on(dates, AssetReader(table, days, column, mark).closes(source_of(path), rows)[0])
        closes = numbers.read_numbers(
            column.cells, mark, lambda row: f"{table.place(row)}, column {shown(column.name)}"
        )
        return closes if dates == days else list(map(dict(zip(days, closes, strict=True)).get, dates))

    closes = {name: aligned(column) for name, column in columns.items()}
    steps = zip(dates[1:], pairwise(zip(*closes.values(), strict=True)), strict=True)
    repeats = {day for day, (before, row) in steps if row == before}
    left_out = [Correction(day, "no_trading") for day in repeats_on_shut_days(dates, repeats)]
    if len(dates) == len(days) and (live := intraday_row(table.dates, days, rows)) is not None:
        left_out.append(Correction(days[live], "intraday"))
    _log_corrections(left_out, path)
    return _panel(dates, closes, {each.date for each in left_out})


def _long_panel(path: Path, table: Table, tickers: Column, options: DataSettings) -> Panel:
    others = [other for other in table.columns if other is not tickers]
    reader = _reader(table, price_column(others, options.panel_column, "--panel-column"), options)
    rows: dict[str, list[int]] = {}
    for row, ticker in enumerate(tickers.cells):
        if not ticker:
            raise InputError(f"{table.place(row)} names no asset")
        rows.setdefault(ticker, []).append(row)
    dates = sorted(set(reader.days))
    check_size(0, len(rows), len(rows) * len(dates))
    assets = {name: reader.prices(source_of(path), own, None) for name, own in rows.items()}
    _log_corrections([each for series in assets.values() for each in series.corrections], path)
    return _panel(dates, {name: _on(dates, series) for name, series in assets.items()}, set())


def _on(dates: list[date], series: Series) -> Closes:
    """A panel is used whole, so a fault on any day is refused."""
    series.check_faults(date.min, date.max)
    return list(map(dict(zip(series.prices.dates, series.prices.closes, strict=True)).get, dates))


def _panel(dates: list[date], closes: dict[str, Closes], left_out: set[date]) -> Panel:
    """The assets in order of name, on the days when any has a close."""
    kept = [
        day not in left_out and any(each[row] is not None for each in closes.values()) for row, day in enumerate(dates)
    ]
    names = sorted(closes, key=str.casefold)
    return Panel(tuple(compress(dates, kept)), {name: tuple(compress(closes[name], kept)) for name in names})


def decimal_mark_of(table: Table, columns: list[Column], chosen: DecimalMark | None) -> DecimalMark:
    """The mark that the closes show; else the one chosen; else the one on which the rest of the table agrees."""
    if mark := numbers.decimal_mark(column.cells for column in columns) or chosen:
        return mark
    marks = {mark for column in table.columns if (mark := numbers.decimal_mark([column.cells]))}
    if len(marks) == 1:
        return marks.pop()
    for column in columns:
        # Between commas, a point in every number is a decimal point.
        if marks or table.separator != "," or not all("." in cell or numbers.is_blank(cell) for cell in column.cells):
            numbers.check_unambiguous(column.cells, table.place)
    return "point"
