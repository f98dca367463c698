"""The cells of a file as text, before anything is known of what they mean."""

from dataclasses import dataclass

from riskbrief.analysis.errors import InputError
from riskbrief.report.sources.files import limits


@dataclass(frozen=True)
class Grid:
    rows: list[list[str]]
    lines: list[int]  # where each row starts in the file, for messages
    separator: str = ""  # of a text file
    notes: tuple[list[str], ...] = ()  # the first rows of a workbook's other sheets
    row_word: str = "line"


def check_size(rows: int, columns: int, cells: int) -> None:
    for count, most, what in (
        (rows, limits.MAX_ROWS, "rows"),
        (columns, limits.MAX_COLUMNS, "columns"),
        (cells, limits.MAX_CELLS, "cells"),
    ):
        if count > most:
            raise InputError(f"it has more than {most:,} {what}, which is the limit")


def shown(cell: str) -> str:
    """A cell as a message quotes it: short, and on one line."""
    return repr(cell if len(cell) <= 40 else cell[:40] + "...")
