"""Save pandas objects as CSV files, so that the commands' readers judge them by the same rules as any file."""

from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from riskbrief.analysis.errors import InputError
from riskbrief.report.sources.files.dates import is_date
from riskbrief.report.sources.files.words import Role, is_close_field, role_of

Frame: TypeAlias = "pd.Series[Any] | pd.DataFrame"

_FIRST_DATE_NUMBER = 10**7  # a whole number below this counts rows; one above is a date, such as 20240131


def save_frame(data: Frame, path: Path) -> None:
    """Write the headings on the first line and a row on each further one. An index that says anything leads."""
    frame = data.to_frame("close" if data.name is None else data.name) if isinstance(data, pd.Series) else data
    if frame.empty:
        raise InputError(f"{path}: it is empty")
    levels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
    kept = [level for level in levels if not _counts_rows(level)]
    for level in kept:
        if (blank := level.isna() & frame.notna().any(axis="columns").to_numpy()).any():
            raise InputError(f"{path}: line {blank.argmax() + 2} has values, but no label in the index")
    headings = _headings(frame.columns)
    labels = pd.DataFrame(dict(enumerate(kept)))
    pd.concat([labels, frame.reset_index(drop=True).set_axis(headings, axis="columns")], axis="columns").to_csv(
        path, index=False, header=[*(_index_heading(level, headings) for level in kept), *headings]
    )


def closes_by_asset(data: object) -> object:
    """Of columns by field and ticker, as yfinance gives them, return the best close of each ticker."""
    if isinstance(data, pd.DataFrame) and isinstance(data.columns, pd.MultiIndex):
        filled = data.dropna(axis="columns", how="all")
        levels = (filled.columns.unique(level) for level in range(filled.columns.nlevels))
        fields = [(name, at) for at, names in enumerate(levels) for name in names if is_close_field(str(name))]
        if fields:
            field, level = min(fields, key=lambda each: role_of(str(each[0])))
            return filled.xs(field, axis="columns", level=level)
    return data


def name_of(data: object) -> str | None:
    """Return the name of the one asset that a Series or the columns of a DataFrame are about, if they give one."""
    if isinstance(data, pd.Series):
        names = list(data.name) if isinstance(data.name, tuple) else [data.name]
    elif isinstance(data, pd.DataFrame):
        levels = (data.columns.unique(level) for level in range(data.columns.nlevels))
        names = [level[0] for level in levels if len(level) == 1]
    else:
        return None
    return next((str(name)[:100] for name in names if name and role_of(str(name)) == Role.UNKNOWN), None)


def _counts_rows(level: "pd.Index[Any]") -> bool:
    return level.name is None and pd.api.types.is_integer_dtype(level) and bool(level.max() < _FIRST_DATE_NUMBER)


def _headings(columns: "pd.Index[Any]") -> list[str]:
    """Join the levels that tell the columns apart. The ticker above every column of one asset does not."""
    levels = [columns.get_level_values(level) for level in range(columns.nlevels)]
    telling = [level for level in levels if level.nunique() > 1]
    telling = telling or [level for level in levels if is_close_field(str(level[0]))] or levels
    return [" ".join(map(str, parts)).strip() for parts in zip(*telling, strict=True)]


def _index_heading(level: "pd.Index[Any]", headings: list[str]) -> str:
    if level.name is not None:
        return str(level.name)
    if pd.api.types.is_integer_dtype(level) or any(is_date(str(label)) for label in level[:10]):
        return "date"
    return "" if "symbol" in map(str.lower, headings) else "symbol"
