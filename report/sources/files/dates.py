"""Dates in their usual spellings. The order of day and month is settled by the whole column, or not at all."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from zoneinfo import ZoneInfo

from riskbrief.analysis.errors import InputError
from riskbrief.report import clock
from riskbrief.report.sources.files.cells import shown
from riskbrief.report.sources.files.words import plain
from riskbrief.report.sources.request import DataSettings

YEARS = range(1700, 2200)
EXCEL_DAY_ZERO = date(1899, 12, 30)
MONTH_NAMES = (
    "january januar janner janvier enero gennaio janeiro januari",
    "february februar fevrier febrero febbraio fevereiro februari",
    "march marz maerz mrz mars marzo marco maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei maj",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august aout agosto augustus augusti",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dicembre dezembro",
)
MONTHS = {
    name[:length]: month
    for month, names in enumerate(MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, len(name))
    if name[:length] != "jui"
}
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_TIME = re.compile(
    r"(?:T|,? +(?:at )?)(\d\d?):(\d\d)(?::\d\d(?:[.,]\d+)?)? ?([AaPp]\.?[Mm]\.?)? ?"
    r"(?:(?P<utc>Z|UTC|GMT)|[A-Z]{2,5})? ?(?P<offset>[+-]\d\d(?::?\d\d)?)?(?: ?[\[(]?[A-Za-z][\w/ ]*[\])]?)?$"
)
_PART = r"(\d{1,4}|[a-z]{3,10})(?:st|nd|rd|th|er)?"
_BETWEEN = r"(?: de |[-/., 年月\u2010-\u2015]{1,3})"
_PARTS = re.compile(
    rf"(?:[a-z-]{{2,13}}\.?,? )??{_PART}{_BETWEEN}{_PART}{_BETWEEN}{_PART}[.日]?(?: \(?[a-z]{{2,9}}\)?)?"
)
_COMPACT = re.compile(r"((?:1[789]|2[01])\d\d)([01]\d)([0-3]\d)|(\d\d?)([a-z]{3})(\d{4}|\d\d)")


class Spelling(NamedTuple):
    """The three parts of a date as they were written, and the orders in which they could be meant."""

    parts: tuple[str, ...]
    orders: tuple[str, ...]
    zoned: timedelta | None = None  # where a zone is given: the time of day in UTC, from the written midnight


def is_date(cell: str) -> bool:
    return 6 <= len(cell) <= 80 and (_ISO.fullmatch(cell) is not None or _spelling(cell) is not None)


def is_day_number(cell: str) -> bool:
    """Whether it could be a spreadsheet's day number, or seconds or milliseconds since 1970."""
    return re.fullmatch(r"\d{5}(\.0*)?|\d{9,10}|\d{12,13}", cell) is not None


def read_dates(cells: Sequence[str], place: Callable[[int], str], options: DataSettings) -> list[date]:
    """The day of each cell, all of which pass `is_date` or `is_day_number`. `place` names a cell's line."""
    if all(map(_ISO.fullmatch, cells)) and (days := _iso_dates(cells)):
        return days
    spellings = [_spelling(cell) or _numbered(cell) for cell in cells]
    days = _only_reading(spellings, cells, place, options.date_order)
    if len({spelling.orders for spelling in spellings}) > 1 and days not in (sorted(days), sorted(days, reverse=True)):
        raise InputError("its dates are spelt in several ways and out of order, as when a spreadsheet swaps some")
    return _in_zone(days, spellings, options.timezone)


def _iso_dates(cells: Sequence[str]) -> list[date] | None:
    try:
        days = list(map(date.fromisoformat, cells))
    except ValueError:
        return None
    return days if min(days).year in YEARS and max(days).year in YEARS else None


@lru_cache(maxsize=2**15)  # each is asked for twice: to find the table, and to read it
def _spelling(cell: str) -> Spelling | None:
    time = _TIME.search(cell)
    text = cell[: time.start()] if time else cell
    text = (text.lower() if text.isascii() else plain(text)).lstrip("'")
    match = _PARTS.fullmatch(text) or _COMPACT.fullmatch(text)
    if match is None:
        return None
    parts = tuple(part for part in match.groups() if part)
    orders = _orders(parts)
    return Spelling(parts, orders, _utc_time(time) if time else None) if orders else None


def _orders(parts: tuple[str, ...]) -> tuple[str, ...]:
    shape = "".join("M" if part in MONTHS else _DIGITS[len(part)] if part.isdigit() else "?" for part in parts)
    return _ORDERS_OF_SHAPE.get(shape, ())


_DIGITS = {1: "n", 2: "n", 3: "?", 4: "Y"}
_ORDERS_OF_SHAPE = {
    "Ynn": ("ymd",),
    "YMn": ("ymd",),
    "nMY": ("dmy",),
    "MnY": ("mdy",),
    "Mnn": ("mdy",),
    "nMn": ("dmy", "ymd"),
    "nnY": ("dmy", "mdy"),
    "nnn": ("dmy", "mdy", "ymd"),
}


def _utc_time(time: re.Match[str]) -> timedelta | None:
    if not (time["utc"] or time["offset"]):
        return None
    hour = int(time[1]) % 12 + 12 * (time[3][0] in "Pp") if time[3] else int(time[1])
    offset = (time["offset"] or "+00").replace(":", "")
    ahead = int(offset[0] + "1") * timedelta(hours=int(offset[1:3]), minutes=int(offset[3:] or 0))
    return timedelta(hours=hour, minutes=int(time[2])) - ahead


def _numbered(cell: str) -> Spelling:
    number = int(float(cell))
    if number < 100_000:
        return Spelling(tuple((EXCEL_DAY_ZERO + timedelta(number)).isoformat().split("-")), ("ymd",))
    days, seconds = divmod(number // 1000 if number > 10**11 else number, 86_400)
    day = date(1970, 1, 1) + timedelta(days)
    return Spelling(tuple(day.isoformat().split("-")), ("ymd",), timedelta(seconds=seconds))


def _only_reading(
    spellings: list[Spelling], cells: Sequence[str], place: Callable[[int], str], chosen: str | None
) -> list[date]:
    open_orders = sorted({order for spelling in spellings if len(spelling.orders) > 1 for order in spelling.orders})
    latest_year = clock.now().year + 1
    tried = {order: [_day(spelling, order, latest_year) for spelling in spellings] for order in open_orders or ["ymd"]}
    readings = {order: [day for day in days if day] for order, days in tried.items() if None not in days}
    if not readings:
        order = min(tried, key=lambda order: tried[order].count(None))
        wrong = tried[order].index(None)
        like = f" in the order of the others ({order})" if open_orders else ""
        raise InputError(f"{place(wrong)}: {shown(cells[wrong])} is not a date{like}")
    if chosen in readings:
        return readings[chosen]
    # A year read as a day makes the dates leap by years. Day and month cannot be told apart in this way.
    if "ymd" in readings and len(readings) == 2:
        readings = {order: days for order, days in readings.items() if _mostly_daily(days)} or readings
    first, *others = readings.values()
    unsure = next((i for other in others for i, day in enumerate(other) if day != first[i]), None)
    if unsure is not None:
        raise InputError(
            f"{place(unsure)}: the order of the parts of {shown(cells[unsure])} cannot be told from the file; "
            f"give --date-order {' or '.join(readings)}"
        )
    return first


def _day(spelling: Spelling, order: str, latest_year: int) -> date | None:
    if len(spelling.orders) == 1:
        order = spelling.orders[0]
    elif order not in spelling.orders:
        return None
    year, month, day = (spelling.parts[order.index(part)] for part in "ymd")
    full_year = int(year) if len(year) == 4 else latest_year - (latest_year - int(year)) % 100
    try:
        return date(full_year, MONTHS.get(month) or int(month), int(day)) if full_year in YEARS and year[1:] else None
    except ValueError:
        return None


def _mostly_daily(days: list[date]) -> bool:
    return 2 * sum(abs((later - earlier).days) <= 4 for earlier, later in pairwise(days)) >= len(days)


def _in_zone(days: list[date], spellings: list[Spelling], zone: str | None) -> list[date]:
    """A timestamp stands for the day it is written with, unless the exchange's zone is given."""
    if zone is not None:
        return [
            day
            if spelling.zoned is None
            else (datetime(day.year, day.month, day.day, tzinfo=UTC) + spelling.zoned).astimezone(ZoneInfo(zone)).date()
            for day, spelling in zip(days, spellings, strict=True)
        ]
    weekdays = Counter(day.weekday() for day, written in zip(days, spellings, strict=True) if written.zoned is not None)
    fewer, more = sorted((weekdays[5], weekdays[6]))
    if more > max(4 * fewer, 0.03 * len(days)):
        raise InputError(
            "its timestamps fall on one day of the weekend, so they may be a day off the exchange's own dates; "
            "give the exchange's zone, as in --timezone Asia/Tokyo"
        )
    return days
