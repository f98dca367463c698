"""Turn arrays into the tables and chapters of the results: rounded, with a reason for every undefined value."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from riskbrief.analysis.arrays import Floats
from riskbrief.analysis.results import Chapter, Scalar, Table

# Enough for any check with a pencil, and few enough to hide most of a processor's last digits.
SIGNIFICANT_DIGITS = 10


def rounded(values: Floats) -> Floats:
    usable = np.isfinite(values) & (np.abs(values) > 1e-290)
    magnitude = np.floor(np.log10(np.abs(np.where(usable, values, 1.0))))
    scale = 10.0 ** np.maximum(SIGNIFICANT_DIGITS - 1 - magnitude, 0)
    return np.asarray(np.round(values * scale) / scale + 0.0)  # adding zero drops the sign of -0


def cells(column: Any, *, exact: bool = False) -> list[Scalar]:
    """A column as JSON values: dates as ISO text, and NaN, infinity and NaT as None."""
    values = np.asarray(column)
    if values.dtype.kind == "M":
        return [None if text == "NaT" else text for text in np.datetime_as_string(values, "D").tolist()]
    if values.dtype.kind == "f":
        values = values.astype(np.float64)
        plain = (values if exact else rounded(values)).astype(object)
        plain[~np.isfinite(values)] = None
        return list(plain)
    if values.dtype.kind == "O":
        return [
            None if cell is None else cell.isoformat() if hasattr(cell, "year") else scalar(cell) for cell in values
        ]
    return list(values.tolist())


def scalar(value: Any) -> Scalar:
    return cells([value])[0]


def _reasons(nulls: Sequence[str], undefined: Mapping[str, str]) -> dict[str, str]:
    if unexplained := [name for name in nulls if name not in undefined]:
        raise ValueError(f"undefined without a reason: {', '.join(unexplained)}")
    return {name: undefined[name] for name in nulls}


def table(
    columns: Mapping[str, Any],
    *,
    key: str | tuple[str, ...],
    undefined: Mapping[str, str] | None = None,
    export: bool = True,
    exact: bool = False,
    csv_only: bool = False,
) -> Table:
    """A table from columns. `undefined` gives, for each column that may hold NaN or None, the reason.

    `csv_only` is for a long table that no page, chart or diff reads, so that an edition stores it once.
    """
    plain = {name: cells(column, exact=exact) for name, column in columns.items()}
    if len({len(column) for column in plain.values()}) > 1:
        raise ValueError(f"columns of unequal length: {', '.join(plain)}")
    reasons = _reasons([name for name, column in plain.items() if None in column], undefined or {})
    return Table((key,) if isinstance(key, str) else key, plain, reasons, export, csv_only)


def table_of_rows(
    rows: Sequence[Mapping[str, Any]],
    *,
    key: str | tuple[str, ...],
    undefined: Mapping[str, str] | None = None,
    export: bool = True,
) -> Table:
    """A table from one or more rows with the same names."""
    return table({name: [row[name] for row in rows] for name in rows[0]}, key=key, undefined=undefined, export=export)


def table_of_tuples(
    names: Sequence[str], rows: Sequence[Sequence[Any]], *, key: str | tuple[str, ...], export: bool = True
) -> Table:
    """A table from rows whose cells are in the order of `names`. There may be no rows."""
    return table({name: [row[at] for row in rows] for at, name in enumerate(names)}, key=key, export=export)


def chapter(
    *,
    findings: Mapping[str, object] | None = None,
    values: Mapping[str, Any] | None = None,
    tables: Mapping[str, Table] | None = None,
    undefined: Mapping[str, str] | None = None,
    missing: str | None = None,
) -> Chapter:
    """A chapter from single values of any numeric type. `undefined` gives the reason for each that may be NaN."""
    plain = {name: scalar(value) for name, value in (values or {}).items()}
    reasons = _reasons([name for name, value in plain.items() if value is None], undefined or {})
    codes = {name: str(code) for name, code in (findings or {}).items()}
    return Chapter(findings=codes, values=plain, undefined=reasons, tables=dict(tables or {}), missing=missing)
