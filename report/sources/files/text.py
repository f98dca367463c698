"""Delimited text and JSON as a grid of cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import msgspec
from charset_normalizer import from_bytes

from riskbrief.analysis.errors import InputError
from riskbrief.report.sources.files import limits
from riskbrief.report.sources.files.cells import Grid, check_size, shown
from riskbrief.report.sources.files.dates import is_date, is_day_number
from riskbrief.report.sources.files.workbook_reader import as_text

SEPARATORS = ",;\t|"
SPACES = " "
SAMPLE_LINES = 40
SAMPLE_CHARACTERS = 400


def text_grid(content: bytes, encoding: str | None, *, dated: bool = True) -> Grid:
    text = _decoded(content, encoding)
    if re.match(r"\s*<(!doctype|html|\?xml|table)", text, re.IGNORECASE):
        raise InputError("it is a web page or XML, not a table of prices; download it again as CSV")
    if re.match(r'\s*(\{\s*"|\[\s*\{)', text):
        return _json_grid(text)
    check_size(max(text.count("\n"), text.count("\r")), 0, 0)
    lines = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)
    del text  # a third of the peak memory of a large file
    return _delimited_grid(lines, dated=dated)


def _decoded(content: bytes, encoding: str | None) -> str:
    tried = ["utf_8", "utf_16", "utf_32", encoding or "cp1252"]
    found = from_bytes(content, cp_isolation=tried, threshold=float("inf"), preemptive_behaviour=False)
    # A few lines are too short to rank encodings by, and text that is valid as UTF-8 is hardly ever anything else.
    as_utf_8 = (each for each in found if "utf_8" in each.could_be_from_charset and "\0" not in str(each))
    decoded = next(as_utf_8, found.best())
    if decoded is None or "\0" in str(decoded):
        raise InputError(f"it is not a workbook, nor text in UTF-8 or {tried[-1]}; name its encoding with --encoding")
    return str(decoded).lstrip("\ufeff")


def _delimited_grid(lines: list[str], *, dated: bool) -> Grid:
    try:
        return _split(lines, _separator_of(lines) if dated else _most_even_separator(lines))
    except csv.Error as error:
        raise InputError(f"it cannot be split into cells, perhaps for an unclosed quote: {error}") from None


def _separator_of(lines: list[str]) -> str:
    """The separator that sets a date apart in the most lines."""
    sample = [line[:SAMPLE_CHARACTERS] for line in lines[: limits.HEAD_ROWS][-SAMPLE_LINES:] + lines[:SAMPLE_LINES]]
    dated = {mark: sum(_is_dated(line, mark) for line in sample) for mark in SEPARATORS}
    if not any(dated.values()):
        dated = {mark: sum(is_day_number(line.split(mark)[0].strip('" ')) for line in sample) for mark in SEPARATORS}
    best = max(dated, key=dated.__getitem__)
    return best if 2 * dated[best] >= sum(_is_dated(line, SPACES) for line in sample) else SPACES


def _most_even_separator(lines: list[str]) -> str:
    """The separator that splits the most lines into one number of cells. A row of headings has no decimal comma."""

    def even_rows(mark: str) -> int:
        widths = Counter(len(row) for row in csv.reader(lines[: limits.HEAD_ROWS], delimiter=mark) if len(row) > 1)
        return max(widths.values(), default=0)

    return max(reversed(SEPARATORS), key=even_rows)


def _is_dated(line: str, separator: str) -> bool:
    cells = next(csv.reader([line.strip("\r\n ")], delimiter=separator, skipinitialspace=True), [])
    return len(cells) > 1 and any(is_date(cell.strip()) for cell in cells)


def _split(lines: list[str], separator: str) -> Grid:
    rows, starts, cells = [], [], 0
    for start, row in _records(lines, separator):
        cells += len(row)
        if cells > limits.MAX_CELLS or len(row) > limits.MAX_COLUMNS:
            check_size(0, len(row), cells)
        rows.append(list(map(str.strip, row)))
        starts.append(start)
    if len(rows) > 1 and len(rows[-1]) < len(rows[-2]) and lines[-1][-1] not in "\r\n" and any(map(is_date, rows[-1])):
        raise InputError(f"line {starts[-1]} is cut short, so the file is incomplete; save or download it again")
    return Grid(rows, starts, separator)


def _records(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    if any(line.count(separator) > 20 * limits.MAX_COLUMNS for line in lines):  # before any is split
        check_size(0, limits.MAX_COLUMNS + 1, 0)
    trimmed = map(str.strip, lines) if separator == SPACES else lines
    reader = csv.reader(trimmed, delimiter=separator, skipinitialspace=True)
    start = 1
    for row in reader:
        if reader.line_num > start and any(_is_dated(line, separator) for line in lines[start : reader.line_num]):
            raise InputError(f"line {start} opens a quote that swallows the rows after it")
        yield start, row
        start = reader.line_num + 1


def _json_grid(text: str) -> Grid:
    """A list of records, alone or inside an object, as FRED's API sends it."""
    check_size(text.count("{") + text.count("["), 0, text.count(","))
    try:
        document = msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"it is not complete JSON: {error}") from None
    records = _records_in(document)
    names = list(dict.fromkeys(name for record in records for name in record))
    check_size(len(records), len(names), len(records) * len(names))
    rows = [[as_text(record.get(name)) for name in names] for record in records]
    return Grid([names, *rows], list(range(len(rows) + 1)), ",", row_word="record")


def _records_in(document: Any) -> list[dict[str, Any]]:
    if isinstance(document, dict) and "observations" in document and document.get("units", "lin") != "lin":
        raise InputError(f"FRED sent it in the units {shown(str(document['units']))}, not as a price level ('lin')")
    found = [
        value
        for value in (document.values() if isinstance(document, dict) else [document])
        if isinstance(value, list) and value and all(isinstance(record, dict) for record in value)
    ]
    if len(found) != 1:
        raise InputError("this JSON does not hold exactly one list of records, each with a date and a price")
    return found[0]
