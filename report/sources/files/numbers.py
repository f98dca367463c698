"""Numbers in their usual spellings. The decimal mark is settled by the whole file, or not at all."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from riskbrief.analysis.errors import InputError
from riskbrief.report.sources.files.cells import shown
from riskbrief.report.sources.request import DecimalMark

BLANKS = frozenset(
    {"", ".", "..", "-", "--", "–", "—", "null", "none", "nan", "na", "n/a", "n.a.", "nd", "<na>", "\\n"}
    | {"#n/a", "#n/a n/a", "#na", "#nv"}
)
_CURRENCY = r"(?:[A-Z]{0,2}[$¢£¥\u20a0-\u20c0]|[A-Z]{3}|kr\.?|Fr\.|Rs\.?|zł|Kč|円|元)"
_NUMBER = re.compile(
    rf"'?(?P<before>[-−–+(]?) ?(?:{_CURRENCY} ?)?(?P<inner>[-−–(]?)(?P<digits>[.,]?\d[\d.,'’ ]*?)"
    rf"(?P<exponent>[eE][-+]?\d{{1,2}})?(?: ?{_CURRENCY})?(?P<after>[-)]?)"
)
_WITH_POINT = re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[,'’ ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?")
_BARE = re.compile(r"[-+.e0-9]*")
_UNIT = re.compile(r"(?<=\d) ?[%KMB]$")
_SWAP_MARKS = str.maketrans(".,", ",.")
_NO_GROUPS = str.maketrans("", "", ",'’ ")


def is_blank(cell: str) -> bool:
    return cell.lower() in BLANKS


def is_number(cell: str) -> bool:
    return _number(cell, "point") is not None or _number(cell, "comma") is not None


def decimal_mark(columns: Iterable[Sequence[str]]) -> DecimalMark | None:
    """The mark shown by the first cell that can be read in one way only. A percentage or "10,14M" shows it too."""
    for cells in columns:
        for cell in filter(_depends_on_mark, cells):
            point, comma = (_number(_UNIT.sub("", cell), mark) for mark in ("point", "comma"))
            if (point is None) != (comma is None):
                return "point" if comma is None else "comma"
    return None


def check_unambiguous(cells: Sequence[str], place: Callable[[int], str]) -> None:
    for index, cell in enumerate(cells):
        if _depends_on_mark(cell) and _number(cell, "point") != _number(cell, "comma"):
            raise InputError(
                f"{place(index)}: whether the mark in {shown(cell)} is for decimals or thousands cannot be told from "
                "the file; give --decimal point or comma"
            )


def read_numbers(cells: Sequence[str], mark: DecimalMark, place: Callable[[int], str]) -> list[float | None]:
    """The number in each cell; None where it is marked as missing. Any other text is refused."""
    numbers, faults = parse_numbers(cells, mark)
    for index, fault in faults.items():
        raise InputError(f"{place(index)}: {fault}")
    return numbers


def parse_numbers(cells: Sequence[str], mark: DecimalMark) -> tuple[list[float | None], dict[int, str]]:
    """The number in each cell or None, and by position what is wrong with those that are not marked as missing."""
    if mark == "point" and _BARE.fullmatch("".join(cells)):  # nearly always, and many times faster
        with suppress(ValueError):
            return [None if cell in ("", ".") else float(cell) for cell in cells], {}
    numbers = [_number(cell, mark) for cell in cells]
    wrong = (index for index, number in enumerate(numbers) if number is None and not is_blank(cells[index]))
    return numbers, {index: f"{shown(cells[index])} {_fault(cells[index], mark)}" for index in wrong}


def ratio(cell: str, mark: DecimalMark) -> float | None:
    """A positive ratio, written as 1.5, 3:2, 3/2 or 3-for-2."""
    new, *old = (_number(part, mark) or 0.0 for part in re.split(r" ?(?::|/|-?for-?) ?", cell, maxsplit=1))
    return new / (old or [1])[0] if min([new, *old]) > 0 else None


def _depends_on_mark(cell: str) -> bool:
    return ("." in cell or "," in cell) and "e" not in cell


def _fault(cell: str, mark: DecimalMark) -> str:
    if cell.endswith("%"):
        return "is a percentage, so this is a column of returns or rates, not prices"
    if is_number(cell):
        return f"does not use the decimal {mark} of the rest of the file"
    return "is not a number; correct it, or leave the cell empty"


def _number(cell: str, mark: DecimalMark) -> float | None:
    match = _NUMBER.fullmatch(unicodedata.normalize("NFKC", cell)) if len(cell) <= 60 else None
    if match is None:
        return None
    digits, exponent = match["digits"], match["exponent"] or ""
    if exponent:  # such a number has no thousands marks
        digits = digits.replace(",", ".")
    elif mark == "comma":
        digits = digits.translate(_SWAP_MARKS)
    if not _WITH_POINT.fullmatch(digits):
        return None
    size = float(digits.translate(_NO_GROUPS) + exponent)
    return -size if (match["before"] + match["inner"] + match["after"]).strip("+") else size
