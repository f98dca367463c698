"""Which columns hold the closes."""

import re
from itertools import filterfalse, islice

from riskbrief.analysis.errors import InputError
from riskbrief.report.sources.files import limits
from riskbrief.report.sources.files.cells import shown
from riskbrief.report.sources.files.numbers import is_blank, is_number
from riskbrief.report.sources.files.table import Column
from riskbrief.report.sources.files.words import Role, is_close_field, role_of, subject_of


def price_column(columns: list[Column], wanted: str | None, option: str) -> Column:
    """The column asked for; else the adjusted close, the close, the price, or the only one left."""
    if wanted is not None:
        return _named(columns, wanted, option)
    usable = [column for column in columns if _may_hold_prices(column)]
    best = _best(usable)
    role = role_of(best[0].heading)
    if role == Role.CHANGE:
        raise InputError(f"{shown(best[0].name)} names a column of returns or rates; if it holds prices, give {option}")
    if role == Role.OTHER:
        raise InputError(f"it has no column of closes; to read another, choose with {option} from {_listed(usable)}")
    # "VIX Close" beside "SP500" names a close, but perhaps not that of the series.
    subjects = {subject_of(column.heading) for column in usable if role_of(column.heading) <= Role.UNKNOWN}
    if len(best) > 1 or (subject_of(best[0].heading) and len(subjects) > 1):
        raise InputError(f"which column holds the closes cannot be told; choose with {option} from {_listed(usable)}")
    return best[0]


def holds_one_asset(columns: list[Column]) -> bool:
    usable = [column for column in columns if _may_hold_prices(column)]
    headings = {column.heading.lower() for column in usable}
    return len(_without_other_fields(usable)) < 2 or {"open", "high"} <= headings or any(map(is_close_field, headings))


def asset_columns(columns: list[Column]) -> dict[str, Column]:
    """A panel's columns by asset: all of them, or the closes where each asset has several."""
    usable = [column for column in columns if _may_hold_prices(column)]
    assets = _without_other_fields(usable)
    if len(assets) < 2 or {"open", "high"} <= {column.heading.lower() for column in usable}:
        raise InputError("it holds one asset, but a panel needs a column of closes for each, or an --asset-column")
    found: dict[str, Column] = {}
    for name, column in assets:
        if found.setdefault(name, column) is not column:
            raise InputError(f"columns {found[name].number} and {column.number} are both named {shown(name)}")
    return found


def _without_other_fields(columns: list[Column]) -> list[tuple[str, Column]]:
    """Headings such as "A Close, A Open, B Close, B Open" give A and B. A ticker may itself be LOW or OPEN."""
    splits: dict[tuple[str, bool], dict[int, str]] = {}
    for column in columns:
        for gap in re.finditer(r"[ ._:/|-]+", column.heading):
            before, after = column.heading[: gap.start()], column.heading[gap.end() :]
            for field, leads, asset in ((before, True, after), (after, False, before)):
                if asset and is_close_field(field):
                    splits.setdefault((field, leads), {})[column.number] = asset
    shared = [key for key, assets in splits.items() if len(assets) > 1]
    if not shared:
        return [(column.name, column) for column in columns]
    field, leads = min(shared, key=lambda key: (role_of(key[0]), -len(key[0])))
    chosen = splits[field, leads]
    names = "|".join(map(re.escape, chosen.values()))
    other_field = re.compile(rf".+[ ._:/|-]({names})" if leads else rf"({names})[ ._:/|-].+")
    kept = [column for column in columns if column.number in chosen or not other_field.fullmatch(column.heading)]
    return [(chosen.get(column.number, column.name), column) for column in kept]


def ticker_column(columns: list[Column], wanted: str | None = None) -> Column | None:
    """The column that names the asset, in a panel with one row for each asset and day."""
    if wanted is not None:
        return _named(columns, wanted, "--asset-column")
    names = r"ticker|symbol|asset|name|security|stock|isin|code|permno"
    found = (column for column in columns if re.fullmatch(names, column.heading, re.IGNORECASE))
    return next((column for column in found if 1 < len(set(column.cells)) <= len(column.cells) / 2), None)


def _best(columns: list[Column]) -> list[Column]:
    if not columns:
        raise InputError("it has dates but no column of prices")
    role = min(role_of(column.heading) for column in columns)
    return [column for column in columns if role_of(column.heading) == role]


def _may_hold_prices(column: Column) -> bool:
    if role_of(column.heading) in (Role.ADJUSTED, Role.CLOSE):
        return True
    sample = islice(filterfalse(is_blank, column.cells), limits.HEAD_ROWS)
    return any(is_number(cell.rstrip("%")) for cell in sample) and not _counts_rows(column)


def _counts_rows(column: Column) -> bool:
    unnamed = re.fullmatch(r"|unnamed: 0|index|id|row|#|n[or]?\.?", column.heading, re.IGNORECASE)
    return bool(unnamed) and column.number == 1 and all(map(str.isdecimal, column.cells))


def _named(columns: list[Column], wanted: str, option: str) -> Column:
    found = (
        [column for column in columns if column.heading == wanted]
        or [column for column in columns if column.heading.casefold() == wanted.strip().casefold()]
        or [column for column in columns if str(column.number) == wanted]
    )
    if len(found) > 1:
        numbers = " or ".join(str(column.number) for column in found[:12])
        raise InputError(f"several columns are named {shown(wanted)}; give {option} {numbers}")
    if not found:
        raise InputError(f"it has no values in a column {shown(wanted)}; choose with {option} from {_listed(columns)}")
    return found[0]


def _listed(columns: list[Column]) -> str:
    names = [shown(column.heading) if 0 < len(column.heading) <= 40 else str(column.number) for column in columns]
    more = f" and {len(names) - 12} more" if len(names) > 12 else ""
    hint = (
        "" if "".join(names).isascii() else "; if these headings are garbled, name the file's --encoding, such as gbk"
    )
    return ", ".join(names[:12]) + more + hint
