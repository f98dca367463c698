"""Read profit and loss, and the forecasts beside it, from a file."""

import logging
import re
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Any

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.outside_inputs import DatedPnl, Outside
from riskbrief.report.sources.files.cells import shown
from riskbrief.report.sources.files.dates import is_date, is_day_number, read_dates
from riskbrief.report.sources.files.numbers import is_blank, read_numbers
from riskbrief.report.sources.files.read import decimal_mark_of, naming, read_grid
from riskbrief.report.sources.files.table import Column, Table, find_table
from riskbrief.report.sources.outside.check import Columns, checked_forecasts
from riskbrief.report.sources.outside.headings import column_uses, listed, pnl_heading, units_in
from riskbrief.report.sources.outside.options import BacktestOptions
from riskbrief.report.sources.outside.pnl import checked_figures, checked_pnl
from riskbrief.report.sources.request import DataSettings

log = logging.getLogger(__name__)


def read_pnl(path: Path, spelling: DataSettings, column: str | None = None, option: str = "--pnl-column") -> DatedPnl:
    """Read each day's profit and loss from `column`, or from the one so named. Messages offer `option` to choose it."""
    with naming(path):
        table = _table(path, spelling)
        heading = pnl_heading([each.name for each in table.columns], column, option)
        (values, units), *_ = _figures(table, [each for each in table.columns if each.name == heading], spelling)
        if "%" in units:
            raise InputError(f"{shown(heading)} holds percentages, not sums of money")
        days = read_dates(table.dates, table.place, spelling)
        return checked_pnl(days, checked_figures(values, heading, table.place), table.place)


def read_forecasts(path: Path, spelling: DataSettings, options: BacktestOptions) -> Outside:
    """Read a table of profit and loss with its VaR. Of `spelling`, only how dates and numbers are written is used."""
    with naming(path):
        table = _table(path, spelling)
        first = table.date_heading or "dates"
        _, *uses = column_uses([first, *(each.name for each in table.columns)], options)
        roles = dict(zip((each.name for each in table.columns), (use.role for use in uses), strict=True))
        numeric = [each for each in table.columns if roles[each.name] in ("pnl", "forecast")]
        figures = dict(zip((each.name for each in numeric), _figures(table, numeric, spelling), strict=True))
        values: dict[str, Sequence[Any]] = {first: read_dates(table.dates, table.place, spelling)}
        for column in table.columns:
            if column.name in figures:
                values[column.name] = figures[column.name][0]
            else:
                values.setdefault(
                    column.name, _days(table, column, spelling) if roles[column.name] == "date" else column.cells
                )
        units = {name: stated for name, (_, stated) in figures.items()}
        outside = checked_forecasts(Columns(values, table.place, units), options)
    days = outside.pnl.dates
    log.info("Read %d days, %s to %s, from %s", len(days), days[0], days[-1], path.name)
    if ignored := [use.heading for use in outside.columns if use.role == "ignored"]:
        log.info("%s: did not use %s", path.name, listed(ignored))
    for each in outside.unused:
        log.warning("%s: not tested for the model %s: %s", path.name, shown(each.model), each.reason)
    return outside


def _table(path: Path, spelling: DataSettings) -> Table:
    table = find_table(read_grid(path, spelling.encoding, spelling.sheet, "--sheet"), spelling.date_column)
    if not any(column.heading for column in table.columns):
        raise InputError("it has no row of headings; put one above the table, such as date,pnl,var_99")
    return table


def _days(table: Table, column: Column, spelling: DataSettings) -> list[date]:
    is_day = is_date if any(map(is_date, column.cells)) else is_day_number
    for row, cell in enumerate(column.cells):
        if not is_day(cell):
            raise InputError(f"{table.place(row)}: {shown(cell)} under {shown(column.name)} is not a date")
    return read_dates(column.cells, table.place, spelling)


def _figures(
    table: Table, columns: list[Column], spelling: DataSettings
) -> list[tuple[list[float | None], frozenset[str]]]:
    """Each column's numbers as they are written, and the units in its cells: a per-cent sign or a currency."""
    bare = [Column(each.number, each.heading, [cell.rstrip("% ") for cell in each.cells]) for each in columns]
    mark = decimal_mark_of(table, bare, spelling.decimal)

    def read(column: Column) -> list[float | None]:
        return read_numbers(column.cells, mark, lambda row: f"{table.place(row)}, column {shown(column.name)}")

    return [(read(plain), _cell_units(table, column)) for plain, column in zip(bare, columns, strict=True)]


def _cell_units(table: Table, column: Column) -> frozenset[str]:
    first_rows: dict[str, int] = {}
    for row, cell in enumerate(column.cells):
        if not is_blank(cell) and re.search("[1-9]", cell):
            first_rows.setdefault(re.sub(r"[eE][-+]?\d+|[\d\s.,'’()+−–-]", "", cell), row)
    # A currency that is left out of some cells changes nothing, but a per-cent sign does.
    marks = [mark for mark in first_rows if mark or "%" in first_rows]
    if len(marks) > 1:
        one, other = (
            f"{shown(column.cells[first_rows[mark]])} ({table.place(first_rows[mark])})" for mark in marks[:2]
        )
        raise InputError(f"{shown(column.name)} mixes units: {one} and {other}")
    return units_in("".join(marks))
