"""Read large files of prices quickly, where they are plain: commas, ISO dates first, and bare numbers.

Each function returns None for any other file. That then goes to the general reader, which also words the errors.
"""

import csv
import io
import re
from pathlib import Path

import numpy as np

from riskbrief.analysis.arrays import Dates
from riskbrief.analysis.book.packing import Closes
from riskbrief.analysis.errors import InputError
from riskbrief.report.sources.book import limits
from riskbrief.report.sources.files.words import Role, names_a_date, role_of

_PLAIN_ROW = re.compile(rb"(?:19|20)\d\d-\d\d-\d\d,[-+.,0-9eE]*")
_ASSET_HEADINGS = ("ticker", "symbol", "instrument", "asset")


def headings_of(path: Path) -> list[str]:
    with path.open("rb") as file:
        line = file.readline(1_000_000).decode("utf-8-sig", errors="replace").rstrip("\r\n")
    if "\N{REPLACEMENT CHARACTER}" in line or re.search(r"[\0\r]", line) or len(line) > csv.field_size_limit():
        return []
    return [heading.strip() for heading in next(csv.reader([line]), [])]


def check_size(path: Path, instruments: int, days: int) -> None:
    if instruments * days > limits.MAX_CLOSES:
        raise InputError(
            f"{path} holds more than {limits.MAX_CLOSES:,} closes (instruments times days), which is the limit; "
            "remove the oldest days"
        )


def read_wide(path: Path, headings: list[str], wanted: list[int]) -> dict[str, Closes] | None:
    """Read some columns, counted from the dates as 0, by heading."""
    if not (headings[0] == "" or names_a_date(headings[0])) or len(set(headings)) < len(headings):
        return None
    lines = path.read_bytes().rstrip().splitlines()[1:]
    check_size(path, len(wanted), len(lines))
    if not lines or not all(_PLAIN_ROW.fullmatch(line) and line.count(b",") == len(headings) - 1 for line in lines):
        return None
    filled = ((line + b",").replace(b",,", b",nan,").replace(b",,", b",nan,").decode() for line in lines)
    try:
        dates = np.array([line[:10].decode() for line in lines], dtype="datetime64[D]")
        values = np.loadtxt(filled, delimiter=",", usecols=wanted, ndmin=2)
    except ValueError:
        return None
    found = {headings[column]: _closes(dates, own) for column, own in zip(wanted, values.T, strict=True)}
    return None if None in found.values() else {name: each for name, each in found.items() if each}


def long_columns(headings: list[str]) -> tuple[int, int, int] | None:
    """Return the columns of the date, the asset and the close, if the file has these three and no others."""
    tests = (names_a_date, lambda text: text.lower() in _ASSET_HEADINGS, lambda text: role_of(text) <= Role.PRICE)
    found = [next((index for index, heading in enumerate(headings) if test(heading)), -1) for test in tests]
    return (found[0], found[1], found[2]) if len(headings) == 3 and sorted(found) == [0, 1, 2] else None


def read_long(path: Path, columns: tuple[int, int, int]) -> dict[str, Closes] | None:
    import pandas as pd

    content = path.read_bytes()
    check_size(path, 1, content.count(b"\n") - 1)
    day, asset, close = map(str, columns)
    try:
        frame = pd.read_csv(
            io.BytesIO(content),
            header=0,
            names=["0", "1", "2"],
            dtype={day: "category", asset: "category", close: "float64"},
            keep_default_na=False,
            na_values={close: [""]},
        )
        days = frame[day].cat.categories
        if not isinstance(frame.index, pd.RangeIndex) or not days.str.fullmatch(r"(19|20)\d\d-\d\d-\d\d").all():
            return None
        dates = np.array(days.tolist(), dtype="datetime64[D]")[frame[day].cat.codes]
    except (ValueError, KeyError):
        return None
    values, rows = frame[close].to_numpy(), frame.groupby(asset, observed=True).indices
    found = {str(name).strip(): _closes(dates[own], values[own]) for name, own in rows.items()}
    plain = None not in found.values() and len(found) == len(rows) and "" not in found
    return {name: each for name, each in found.items() if each} if plain else None


def _closes(dates: Dates, values: np.typing.NDArray[np.float64]) -> Closes | None:
    """Return the closes in order, or None if a date is repeated."""
    known = np.flatnonzero(~np.isnan(values))
    order = known[np.argsort(dates[known], kind="stable")]
    return Closes(dates[order], values[order]) if np.diff(dates[order]).all() else None
