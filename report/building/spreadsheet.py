"""The results' tables as CSV files."""

import csv
import io

from riskbrief.analysis.results import Results, Scalar, Table

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def _inert(cell: Scalar) -> Scalar:
    """A spreadsheet would run text that looks like a formula; a leading apostrophe keeps it text."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS) else cell


def as_csv(table: Table) -> bytes:
    columns = [list(map(_inert, cells)) if str in set(map(type, cells)) else cells for cells in table.columns.values()]
    content = io.BytesIO()
    text = io.TextIOWrapper(content, "utf-8", newline="", write_through=True)
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_inert, table.columns))
    writer.writerows(zip(*columns, strict=True))
    return content.getvalue()


def table_file(name: str) -> str:
    return f"tables/{name}.csv"


def table_files(results: Results) -> dict[str, bytes]:
    tables = [(name, table) for chapter in results.chapters.values() for name, table in chapter.tables.items()]
    exported = [(table_file(name), as_csv(table)) for name, table in tables if table.export]
    if len(dict(exported)) < len(exported):
        raise ValueError("two chapters export a table under the same name")
    return dict(exported)
