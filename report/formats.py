"""How numbers and dates are written. Prose, tables, charts, mail and the terminal all use these."""

from collections.abc import Iterable
from datetime import date

UNDEFINED = "–"
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
SMALL_NUMBERS = ("none", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def number(value: float | None, digits: int = 0, *, sign: bool = False, scale: float = 1) -> str:
    if value is None:
        return UNDEFINED
    text = f"{scale * value:z,.{digits}f}".replace("-", "−")
    return f"+{text}" if sign and value > 0 and text.strip("0.") else text


def percent(value: float | None, digits: int = 1, *, sign: bool = False, unit: bool = True) -> str:
    """A fraction as a percentage. Leave the unit out under a header that gives it."""
    if value is None:
        return UNDEFINED
    return number(100 * value, digits, sign=sign) + ("%" if unit else "")


def plain(value: float | None) -> str:
    """A setting or a price as its owner would write it, with no trailing zeros."""
    return UNDEFINED if value is None else f"{value:z,.12g}".replace("-", "−")


def level(value: float) -> str:
    """A setting or a confidence level as a percentage: 1%, 97.5%."""
    return plain(100 * value) + "%"


def p_value(value: float | None) -> str:
    if value is None:
        return UNDEFINED
    if value < 0.001:
        return "<0.001"
    # Near 0.05 the printed value must stay on the same side of the line as the verdict.
    value = min(value, 0.049) if value < 0.05 else value
    return number(value, 3 if value < 0.01 or 0.045 <= value < 0.055 else 2)


def money(value: float | None, currency: str = "", *, sign: bool = False) -> str:
    return f"{currency}\N{NO-BREAK SPACE}{number(value, sign=sign)}".lstrip()


def _date(value: date | str) -> date:
    return date.fromisoformat(value) if isinstance(value, str) else value


def day(value: date | str | None) -> str:
    """13 Nov 2026, for tables and charts."""
    if value is None:
        return UNDEFINED
    when = _date(value)
    return f"{when.day} {MONTHS[when.month - 1][:3]} {when.year}"


def long_day(value: date | str, *, weekday: bool = False) -> str:
    """13 November 2026, for prose."""
    when = _date(value)
    name = f"{WEEKDAYS[when.weekday()]} " if weekday else ""
    return f"{name}{when.day}\N{NO-BREAK SPACE}{MONTHS[when.month - 1]} {when.year}"


def month(value: date | str) -> str:
    """Nov 2026."""
    return day(value).partition(" ")[2]


def spelt(count: int) -> str:
    """A small count as a word, for a sentence in which digits would crowd."""
    return SMALL_NUMBERS[count] if count < len(SMALL_NUMBERS) else number(count)


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """1 day, 2 days."""
    return f"{number(count)} {noun if count == 1 else plural or noun + 's'}"


def listing(items: Iterable[str], last: str = "and") -> str:
    """a, b and c."""
    *others, final = [*items] or [""]
    return f"{', '.join(others)} {last} {final}" if others else final
