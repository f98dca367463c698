"""Dates in their usual spellings. The order of day and month is settled by the whole column, or not at all."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from itertools import pairwise
from operator import gt, lt
from statistics import median
from typing import NamedTuple
from zoneinfo import ZoneInfo

from riskbrief.analysis.errors import InputError
from riskbrief.report import clock
from riskbrief.report.sources.files.cells import shown
from riskbrief.report.sources.files.words import plain
from riskbrief.report.sources.request import DataSettings

YEARS = range(1700, 2200)
EXCEL_DAY_ZERO = date(1899, 12, 30)
SECONDS_A_DAY = 86_400
EVENING = 16 * 60  # a Sunday stamp from this minute on opens Monday's trading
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
_SWAPPED = "as when a spreadsheet has exchanged day and month on days 1 to 12; export the file again"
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
    minute: int = 0  # of the day, as written


def is_date(cell: str) -> bool:
    return 6 <= len(cell) <= 80 and (_ISO.fullmatch(cell) is not None or _spelling(cell) is not None)


def is_day_number(cell: str) -> bool:
    """Whether it could be a spreadsheet's day number, or seconds or milliseconds since 1970."""
    return re.fullmatch(r"\d{5}\.0*|-?\d{5,13}|0", cell) is not None


def are_day_numbers(cells: Sequence[str]) -> bool:
    """Whether they are days, or else seconds that span more than a day, which 240131 and 240201 do not."""
    numbers = list(map(float, cells))
    return all(10_000 <= number < 100_000 for number in numbers) or max(numbers) - min(numbers) >= SECONDS_A_DAY


def read_dates(cells: Sequence[str], place: Callable[[int], str], options: DataSettings) -> list[date]:
    """The day of each cell, all of which pass `is_date` or `is_day_number`. `place` names a cell's line."""
    days = _iso_dates(cells) if all(map(_ISO.fullmatch, cells)) else None
    if days is None:
        spellings = _spellings(cells)
        days = _only_reading(spellings, cells, place, options.date_order)
        if len({spelling.orders for spelling in spellings}) > 1 and _steps_out_of_order(days):
            raise InputError(f"its dates are spelt in several ways and out of order, {_SWAPPED}")
        days = _in_zone(days, spellings, options)
    _check_not_swapped(days, cells, place)
    return [day + timedelta(options.shift_days) for day in days] if options.shift_days else days


def intraday_row(cells: Sequence[str], days: Sequence[date], rows: Sequence[int]) -> int | None:
    """The newest row, if it alone has a time of its own, which is neither a closing bell nor a change of the clocks."""
    if len(rows) < 10:
        return None
    oldest_first = rows if days[rows[0]] <= days[rows[-1]] else rows[::-1]
    *others, newest = sorted(oldest_first, key=days.__getitem__)[-20:]
    *usual, minute = (spelling.minute for spelling in _spellings([cells[row] for row in (*others, newest)]))
    is_usual = any(abs(minute - other) in (0, 60, 23 * 60) for other in usual)
    is_bell = minute % 30 == 0 and (minute >= 15 * 60 or minute == 0)
    return None if is_usual or is_bell or len(set(usual)) > 3 else newest


def _spellings(cells: Sequence[str]) -> list[Spelling]:
    """Whether bare numbers are dates such as 20240131, days, seconds or milliseconds is judged from them all."""
    written = list(map(_spelling, cells))
    if None not in written:
        return [spelling for spelling in written if spelling]
    numbers = [int(float(cell)) for cell in cells]
    usual = median(map(abs, numbers))
    return [_numbered(number, usual) for number in numbers]


def _steps_out_of_order(days: Sequence[date]) -> int:
    return min(sum(map(lt, days, days[1:])), sum(map(gt, days, days[1:])))


def _check_not_swapped(days: list[date], cells: Sequence[str], place: Callable[[int], str]) -> None:
    """Refuse dates that are in order, or all on the market's weekdays, only once day and month are exchanged."""
    week = Counter(day.weekday() for day in days if day.day > 12)

    def faults(dates: list[date]) -> tuple[int, int]:
        off_week = sum(day.weekday() not in week for day in dates) if week.total() >= 20 else 0
        return _steps_out_of_order(dates), off_week

    if max(found := faults(days)) < 3:
        return
    swapped = [date(day.year, day.day, day.month) if day.day <= 12 else day for day in days]
    if any(now >= 3 and now > 4 * then for now, then in zip(found, faults(swapped), strict=True)):
        row = next(row for row, day in enumerate(days) if day != swapped[row])
        raise InputError(
            f"{place(row)}: {shown(cells[row])} reads as {days[row]} but seems to be {swapped[row]}, {_SWAPPED}"
        )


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
    if not orders:
        return None
    return Spelling(parts, orders, _utc_time(time), _minute(time)) if time else Spelling(parts, orders)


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


def _minute(time: re.Match[str]) -> int:
    hour = int(time[1]) % 12 + 12 * (time[3][0] in "Pp") if time[3] else int(time[1])
    return 60 * hour + int(time[2])


def _utc_time(time: re.Match[str]) -> timedelta | None:
    if not (time["utc"] or time["offset"]):
        return None
    offset = (time["offset"] or "+00").replace(":", "")
    ahead = int(offset[0] + "1") * timedelta(hours=int(offset[1:3]), minutes=int(offset[3:] or 0))
    return timedelta(minutes=_minute(time)) - ahead


def _numbered(number: int, usual: float) -> Spelling:
    if usual < 100_000 and 0 <= number < 100_000:
        return Spelling(tuple((EXCEL_DAY_ZERO + timedelta(number)).isoformat().split("-")), ("ymd",))
    days, seconds = divmod(number // 1000 if max(abs(number), usual) > 10**10 else number, SECONDS_A_DAY)
    day = date(1970, 1, 1) + timedelta(days)
    return Spelling(tuple(day.isoformat().split("-")), ("ymd",), timedelta(seconds=seconds), seconds // 60)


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


def _in_zone(days: list[date], spellings: list[Spelling], options: DataSettings) -> list[date]:
    """A timestamp stands for the day it is written with, unless the exchange's zone is given."""
    local, unsure = [], Counter[int]()
    for written_day, written in zip(days, spellings, strict=True):
        day, minute = written_day, written.minute
        if options.timezone and written.zoned is not None:
            moment = (datetime(day.year, day.month, day.day, tzinfo=UTC) + written.zoned).astimezone(
                ZoneInfo(options.timezone)
            )
            day, minute = moment.date(), 60 * moment.hour + moment.minute
        local.append(day)
        is_in_other_zone = written.zoned is not None and not options.timezone
        unsure[day.weekday()] += is_in_other_zone or minute >= EVENING
    saturdays, sundays = unsure[5], unsure[6]
    is_early = sundays > max(4 * saturdays, 0.03 * len(days))
    is_late = saturdays > max(4 * sundays, 0.03 * len(days)) and not options.timezone
    if (is_early or (is_late and any(each.zoned is not None for each in spellings))) and options.shift_days is None:
        zone = (
            "" if options.timezone else "the exchange's zone if they are written in another (--timezone Asia/Tokyo), "
        )
        raise InputError(
            f"its timestamps fall on one day of the weekend, so its closes may be dated a day off; give {zone}"
            "--shift-days 1 if each bar is stamped at its opening on the evening before, or --shift-days 0 if not"
        )
    return local
