"""The results' tables as CSV files."""

import re
from collections.abc import Iterable

import msgspec

from riskbrief.analysis.results import Results, Scalar, Table

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_ROWS_AT_ONCE = 5000  # as separate strings, the cells take ten times the memory of the file
_NEEDS_QUOTES = re.compile(r'[,"\r\n]')


def _text_field(text: str) -> str:
    """A spreadsheet would run text that looks like a formula; a leading apostrophe keeps it text."""
    inert = f"'{text}" if text.lstrip(" ").startswith(_FORMULA_STARTS) else text
    return '"' + inert.replace('"', '""') + '"' if _NEEDS_QUOTES.search(inert) else inert


def _fields(cells: list[Scalar]) -> list[str]:
    """msgspec writes numbers several times as fast as the csv module, and an edition has 200,000 of them."""
    if set(map(type, cells)) <= {float, int, type(None)}:
        return msgspec.json.encode(cells).decode()[1:-1].replace("null", "").split(",")
    known: dict[Scalar, str] = {cell: _text_field(cell) for cell in set(cells) if isinstance(cell, str)}
    known[None] = ""
    return [known[cell] if cell in known else str(cell) for cell in cells]


def _lines(columns: Iterable[list[Scalar]]) -> bytes:
    rows = zip(*map(_fields, columns), strict=True)
    return "".join([(",".join(row) or '""') + "\n" for row in rows]).encode()


def as_csv(table: Table) -> bytes:
    columns = table.columns.values()
    starts = range(0, max(map(len, columns), default=0), _ROWS_AT_ONCE)
    blocks = [_lines(cells[start : start + _ROWS_AT_ONCE] for cells in columns) for start in starts]
    return b"".join([_lines([name] for name in table.columns), *blocks])


def table_file(name: str) -> str:
    return f"tables/{name}.csv"


def table_files(results: Results) -> dict[str, bytes]:
    tables = [(name, table) for chapter in results.chapters.values() for name, table in chapter.tables.items()]
    exported = [(table_file(name), as_csv(table)) for name, table in tables if table.export]
    if len(dict(exported)) < len(exported):
        raise ValueError("two chapters export a table under the same name")
    return dict(exported)
