"""Find the table in a grid: its column of dates, its headings, and its rows among titles, comments and footers."""

import logging
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from riskbrief.analysis.errors import InputError
from riskbrief.report.sources.files import limits
from riskbrief.report.sources.files.cells import Grid, check_size, shown
from riskbrief.report.sources.files.dates import are_day_numbers, is_date, is_day_number
from riskbrief.report.sources.files.numbers import is_blank, is_number
from riskbrief.report.sources.files.words import DATE, Role, names_a_date, role_of, words_of

log = logging.getLogger(__name__)

HEADING_ROWS = 4
Row = list[str]


@dataclass(frozen=True)
class Column:
    number: int  # from 1, as a user counts
    heading: str
    cells: Sequence[str]

    @property
    def name(self) -> str:
        return self.heading or f"column {self.number}"


@dataclass(frozen=True)
class Table:
    dates: Sequence[str]
    columns: list[Column]  # all others that hold anything
    place: Callable[[int], str]  # "line 17", for a row of the table
    notes: Sequence[Row]  # rows above the table and on other sheets
    separator: str
    date_heading: str = ""


def find_table(grid: Grid, date_column: str | None = None) -> Table:
    at, dated = _date_column(grid.rows[: limits.HEAD_ROWS], date_column)
    has_date = [len(row) > at and dated(row[at]) for row in grid.rows]
    first = _first_row(grid.rows, has_date, at)
    body = [index for index in range(first, len(grid.rows)) if has_date[index]]
    _check_other_rows(grid, has_date, at, first, body[-1])
    rows = [grid.rows[index] for index in body]
    check_size(0, 0, len(rows) * max(map(len, rows)))
    cells = list(zip_longest(*rows, fillvalue=""))
    filled = [index for index, column in enumerate(cells) if index != at and not all(map(is_blank, column))]

    def place(row: int) -> str:
        return f"{grid.row_word} {grid.lines[body[row]]}"

    headings = _headings(grid.rows[:first], at, filled)
    if grid.separator:
        _check_widths(rows, headings, grid.separator, place)
    columns = [Column(index + 1, _cell(headings, index), cells[index]) for index in filled]
    return Table(cells[at], columns, place, [*grid.rows[:first], *grid.notes], grid.separator, _cell(headings, at))


def _cell(row: Row, index: int) -> str:
    return row[index] if index < len(row) else ""


def _date_column(head: list[Row], wanted: str | None) -> tuple[int, Callable[[str], bool]]:
    columns = list(zip_longest(*head, fillvalue=""))
    named = [index for index, column in enumerate(columns) if any(map(_is_date_heading, column[:30]))]
    step = 1 + len(columns) // 50  # a wide panel is judged on fewer rows
    counts = [len(set(filter(is_date, column[::step]))) for column in columns]
    found = [index for index, count in enumerate(counts) if count and 2 * count > max(counts)]
    if wanted and (chosen := _wanted_column(columns, wanted, found)):
        named, found = chosen, [index for index in chosen if counts[index]]
    for index in named:
        numbers = list(filter(is_day_number, columns[index][::step]))
        if len(numbers) > 2 * max((counts[other] for other in found), default=0) and are_day_numbers(numbers):
            return index, is_day_number
    if not found:
        raise InputError(f"no column of dates, such as 2024-01-31, was found in its first {limits.HEAD_ROWS} rows")
    at, *others = [index for index in found if index in named] or found
    for other in others:
        if any(
            is_date(a) and is_date(b) and a[:10] != b[:10] for a, b in zip(columns[at], columns[other], strict=True)
        ):
            raise InputError(f"columns {at + 1} and {other + 1} hold different dates; choose with --date-column")
    return at, is_date


def _wanted_column(columns: list[tuple[str, ...]], wanted: str, dated: list[int]) -> list[int]:
    """The column with this heading, or the column of dates with this number. Another file may have neither."""
    headed = [index for index, column in enumerate(columns) if wanted.casefold() in map(str.casefold, column[:30])]
    return [index for index in dated if str(index + 1) == wanted] or ([] if wanted.isdecimal() else headed)


def _is_date_heading(cell: str) -> bool:
    return (
        not cell[:1].isdigit() and len(cell) < 30 and bool(words := words_of(cell)) and words <= DATE | {"observation"}
    )


def _has_number(row: Row, but: int) -> bool:
    return any(is_number(cell.rstrip("%")) for index, cell in enumerate(row) if index != but)


def _first_row(rows: list[Row], has_date: list[bool], at: int) -> int:
    """The start of the first run of dates with a number beside it. A date in a title has none."""
    first = next((index for index, row in enumerate(rows) if has_date[index] and _has_number(row, at)), None)
    if first is None:
        raise InputError("it has dates but no numbers beside them")
    while first and (has_date[first - 1] or not any(rows[first - 1])):
        first -= 1
    return has_date.index(True, first)


def _check_other_rows(grid: Grid, has_date: list[bool], at: int, first: int, last: int) -> None:
    """A row without a date is skipped only if it cannot be a close whose date was damaged."""
    above = grid.rows[max(0, first - limits.HEAD_ROWS) : first]
    for index, row in enumerate(grid.rows):
        if has_date[index] or not any(row) or row[0].startswith(("# ", "//")):
            continue
        cell, place = _cell(row, at), f"{grid.row_word} {grid.lines[index]}"
        if first < index < last:
            wrong = row not in above and not _is_remark(row)
        else:
            wrong = _is_damaged_date(cell) and (_has_number(row, at) or index in (first - 1, last + 1))
        if wrong:
            raise InputError(f"{place}: {shown(cell)} is not a date, as the rest of column {at + 1} is")
        if index > last and _has_number(row, at):
            log.warning("Skipped %s, below the prices: %s", place, shown(" ".join(row)))


def _is_remark(row: Row) -> bool:
    text = [cell for cell in row if not is_blank(cell)]
    return not text or text[0].startswith("#") or (len(text) == 1 and not re.search(r"\d", text[0]))


def _is_damaged_date(cell: str) -> bool:
    digits = sum(map(str.isdigit, cell))
    return digits >= 5 and sum(map(str.isalpha, cell)) <= 3 and not is_date(cell)


def _headings(above: list[Row], at: int, filled: list[int]) -> Row:
    """The row of headings. Where it repeats one, as with a Close for each ticker, a second row completes it."""
    near = [row for row in above if any(_cell(row, index).strip("-:= ") for index in filled)][::-1][:HEADING_ROWS]
    if not near:
        return []

    def merit(row: Row) -> tuple[bool, bool, bool]:
        names = [_cell(row, index) for index in filled if index > at]
        return all(names), names_a_date(_cell(row, at)), any(role_of(name) <= Role.PRICE for name in names)

    def distinct(row: Row) -> int:
        return len({_cell(row, index) for index in filled})

    main = max(near, key=merit)
    joined = [list(map(" ".join, zip_longest(main, other, fillvalue=""))) for other in near if merit(other)[0]]
    return [" ".join(name.split())[:100] for name in max([main, *joined], key=distinct)]


def _check_widths(rows: list[Row], headings: Row, separator: str, place: Callable[[int], str]) -> None:
    """A separator inside a number or a heading would shift every cell after it."""
    width = len(headings) or min(map(len, rows))
    for index, row in enumerate(rows):
        if any(row[width:]) or (separator == " " and len(row) != width):
            raise InputError(
                f"{place(index)} has {len(row)} cells where {width} are expected; "
                f"a number or heading with {separator!r} in it must be in quotes"
            )
