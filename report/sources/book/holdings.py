"""Read the rows of a holdings file, as a fund or a broker exports it or as somebody types it."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from riskbrief.analysis.errors import InputError
from riskbrief.report.sources.book.settings import BookSettings
from riskbrief.report.sources.files import limits
from riskbrief.report.sources.files.cells import Grid, shown
from riskbrief.report.sources.files.dates import is_date, is_day_number, read_dates
from riskbrief.report.sources.files.numbers import is_blank, is_number, read_numbers
from riskbrief.report.sources.files.read import decimal_mark_of, naming, read_grid
from riskbrief.report.sources.files.table import Column, Table
from riskbrief.report.sources.files.words import plain
from riskbrief.report.sources.request import DataSettings

# The headings of each column, the best first, in lower case and without punctuation or a unit in brackets.
HEADINGS = {
    "instrument": ("instrument", "ticker", "symbol", "isin"),
    "name": ("name", "company", "security", "security name", "description"),
    "quantity": ("quantity", "qty", "shares", "shares held", "units", "contracts"),
    "value": ("value", "market value", "mkt val", "current value"),
    "notional": ("notional value", "notional"),
    "weight": ("weight",),
    "currency": ("market currency", "local currency", "currency", "ccy"),
    "kind": ("kind", "asset class", "security type", "asset type"),
    "multiplier": ("multiplier",),
    "duration": ("duration", "modified duration"),
    "group": ("group", "sector"),
    "proxy": ("proxy",),
    "date": ("date", "as of", "as of date"),
}
AMOUNTS = ("quantity", "value", "notional", "weight")
NUMBERS = (*AMOUNTS, "multiplier", "duration")
LONGEST_NAME = 60
_TOTAL = re.compile(r"((grand|account|portfolio|fund) |sub-? ?)?totals?:?", re.IGNORECASE)
_MAYBE_TOTAL = re.compile(r"|(sub-? ?)?totals?\b.*|.* totals?:?", re.IGNORECASE)
_AS_OF = re.compile(r"\bas (?:of|at)\b.*?(\d{1,4}[-/. ]\w{1,9}[-/. ]\d{2,4}|[A-Za-z]{3,9} \d\d?, \d{4})", re.IGNORECASE)

Cells = dict[str, str]  # the cells of a row that are not blank, by the names of HEADINGS


@dataclass(frozen=True)
class Row:
    """A holding as the file gives it. A weight is a fraction."""

    place: str
    instrument: str
    texts: Cells
    numbers: Mapping[str, float]
    date: date | None


def read_holdings(path: Path, options: DataSettings, settings: BookSettings) -> list[Row]:
    wanted = HEADINGS | {name: (heading,) if heading else () for name, heading in settings.columns.items()}
    with naming(path):
        grid = read_grid(path, options.encoding, settings.sheet, "book.sheet", dated=False)
        first, header = _find_header(grid, wanted, settings)
        found = list(_holdings(grid, first, wanted))
        if not found:
            raise InputError("it has headings but no holdings")
        places, cells = [f"{grid.row_word} {grid.lines[index]}" for index, _ in found], [row for _, row in found]
        in_percent = "weight" in header and "%" in grid.rows[first][header["weight"]]
        numbers = _numbers(cells, places, grid.separator, options)
        kept = _without_totals(cells, numbers)
        places, cells, numbers = [places[at] for at in kept], [cells[at] for at in kept], [numbers[at] for at in kept]
        dates = (
            _dates(cells, places, options) if "date" in header else [_stated_date(grid, first, options)] * len(cells)
        )
        _weights_as_fractions(numbers, cells, dates, in_percent=in_percent)
    return list(map(Row, places, map(_name, cells), cells, numbers, dates))


def _header(row: list[str], wanted: Mapping[str, tuple[str, ...]]) -> dict[str, int] | None:
    """Return the place of each column, if this is a row of headings."""
    exact = [cell.casefold() for cell in row]
    bare = [" ".join(re.findall(r"[^\W_]+", re.sub(r"\(.*\)", "", plain(cell)))) for cell in row]
    found: dict[str, int] = {}
    for name, headings in wanted.items():
        matches = (
            cells.index(each) for each in map(str.casefold, headings) for cells in (exact, bare) if each in cells
        )
        if (column := next(matches, None)) is not None:
            found[name] = column
    return found if found.keys() & {"instrument", "name"} and found.keys() & set(AMOUNTS) else None


def _find_header(
    grid: Grid, wanted: Mapping[str, tuple[str, ...]], settings: BookSettings
) -> tuple[int, dict[str, int]]:
    for index, row in enumerate(grid.rows[: limits.HEAD_ROWS]):
        if header := _header(row, wanted):
            if absent := [heading for name, heading in settings.columns.items() if heading and name not in header]:
                raise InputError(f"it has no column {shown(absent[0])}; its headings are {', '.join(map(shown, row))}")
            return index, header
    raise InputError(
        "no row of headings names an instrument and a quantity, value or weight; "
        'name the columns in the settings, as in book.columns = { instrument = "Code", quantity = "Holding" }'
    )


def _holdings(grid: Grid, first: int, wanted: Mapping[str, tuple[str, ...]]) -> Iterator[tuple[int, Cells]]:
    """Yield each row that is no heading, title, footer or total. One that only lacks its amount is still a holding."""
    header: dict[str, int] = {}
    width, without_amount = 0, list[tuple[int, Cells]]()
    for index, row in enumerate(grid.rows[first:], first):
        if not any(row) or row[0].startswith("# "):
            continue
        cells = {name: row[at] for name, at in header.items() if at < len(row) and not _is_empty(name, row[at])}
        has_amount = any(is_number(cells[name].rstrip("% ")) for name in AMOUNTS if name in cells)
        if not has_amount and (again := _header(row, wanted)):
            yield from (each for each in without_amount[:-1] if not _is_remark(grid, each[0]))  # the last is a title
            header, width, without_amount = again, len(row), []
        elif _TOTAL.fullmatch(_name(cells) or next(filter(None, row))):
            continue
        elif not has_amount:
            without_amount.append((index, cells))
        elif any(row[width:]):
            raise InputError(
                f"{grid.row_word} {grid.lines[index]} has more cells than there are headings; "
                f"a number or name with {grid.separator!r} in it must be in quotes"
            )
        else:
            yield from [*without_amount, (index, cells)]
            without_amount = []
    yield from ((index, cells) for index, cells in without_amount if not _is_remark(grid, index))


def _is_empty(name: str, cell: str) -> bool:
    return is_blank(cell) and not (name == "instrument" and cell.isalpha() and cell.isupper())  # NA is a ticker


def _name(cells: Cells) -> str:
    return cells.get("instrument") or cells.get("name", "")


def _without_totals(cells: list[Cells], numbers: list[dict[str, float]]) -> list[int]:
    """Return the rows that are holdings. "Total Bond Market" is one, unless it is the sum of the rows above it."""
    kept: list[int] = []
    since_total = 0
    for row, amounts in enumerate(numbers):
        column = next((name for name in ("value", "weight") if name in amounts), None)
        if column and kept and _MAYBE_TOTAL.fullmatch(_name(cells[row])):
            sums = (sum(numbers[each].get(column, 0) for each in kept[start:]) for start in (since_total, 0))
            if any(math.isclose(total, amounts[column], rel_tol=0.002) for total in sums):
                since_total = len(kept)
                continue
        kept.append(row)
    return kept


def _is_remark(grid: Grid, index: int) -> bool:
    """Words below the holdings are a remark if they are longer than a name, or stand apart from the table."""
    text = next(filter(None, grid.rows[index]))
    apart = not any(grid.rows[index - 1]) or sum(map(bool, grid.rows[index - 1])) == 1
    return len(text) > LONGEST_NAME or (" " in text and (apart or ":" in text or len(text.split()) > 3))


def _numbers(cells: list[Cells], places: list[str], separator: str, options: DataSettings) -> list[dict[str, float]]:
    texts = {name: [row.get(name, "").rstrip("% " if name == "weight" else "") for row in cells] for name in NUMBERS}
    columns = [Column(0, name, column) for name, column in texts.items() if any(column)]
    mark = decimal_mark_of(Table((), columns, places.__getitem__, (), separator), columns, options.decimal)
    numbers: list[dict[str, float]] = [{} for _ in cells]
    for column in columns:
        for row, number in zip(numbers, read_numbers(column.cells, mark, places.__getitem__), strict=True):
            if number is not None:
                row[column.heading] = number
    return numbers


def _weights_as_fractions(
    numbers: list[dict[str, float]], cells: list[Cells], dates: list[date | None], *, in_percent: bool
) -> None:
    """Weights are in per cent if they say so, or if they add up to about 100."""
    latest = [row["weight"] for row, day in zip(numbers, dates, strict=True) if "weight" in row and day == dates[-1]]
    in_percent |= 90 <= sum(latest) <= 110
    for row, texts in zip(numbers, cells, strict=True):
        if "weight" in row and (in_percent or texts["weight"].endswith("%")):
            row["weight"] /= 100
        elif abs(row.get("weight", 0)) > 5 and not row.keys() & {"quantity", "value"}:
            raise InputError(
                f"whether the weight {shown(texts['weight'])} is in per cent cannot be told; "
                "head the column 'weight (%)', or give values"
            )


def _dates(cells: list[Cells], places: list[str], options: DataSettings) -> list[date | None]:
    texts = [row.get("date", "") for row in cells]
    if not any(texts):
        return [None] * len(texts)
    distinct = dict(zip(texts[::-1], places[::-1], strict=True))  # each spelling, with its first row
    for text, place in distinct.items():
        if not is_date(text) and not is_day_number(text):
            raise InputError(f"{place}: {shown(text)} is not a date, and every holding needs one if any has")
    days = dict(zip(distinct, read_dates(list(distinct), list(distinct.values()).__getitem__, options), strict=True))
    return [days[text] for text in texts]


def _stated_date(grid: Grid, first: int, options: DataSettings) -> date | None:
    """Return the date of a title such as "Holdings as of 10-May-2024"."""
    for index, row in enumerate(grid.rows[:first]):
        if (match := _AS_OF.search(" ".join(row))) and is_date(match[1]):
            place = f"{grid.row_word} {grid.lines[index]}"
            return read_dates([match[1]], [place].__getitem__, options)[0]
    return None
