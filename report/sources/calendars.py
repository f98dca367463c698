"""On which days a series trades."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from zoneinfo import ZoneInfo

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.inputs import WEEKS

DAY = timedelta(1)
EXCHANGE_OF_SERIES = {"SP500": "NYSE", "DEMO": "NYSE", "DJIA": "NYSE", "NIKKEI225": "Tokyo"}
EXCHANGE_CODES = {"TOKYO": "XJPX", "LONDON": "XLON", "XETRA": "XETR"}
OPENING = {
    "NYSE": (time(9, 30), "America/New_York"),
    "XLON": (time(8), "Europe/London"),
    "XETR": (time(9), "Europe/Berlin"),
    "XJPX": (time(9), "Asia/Tokyo"),
}
MAIN_EXCHANGES = ("NYSE", "London", "Xetra", "Tokyo")  # tried first, since others share their holidays
FEWEST_HOLIDAYS = 10  # for a match with an exchange to be no coincidence
RECENT_CLOSES = 750  # a calendar is judged on about three years: old rules are less well recorded
WEEK_CLOSES = 250  # its days of the week on one at most, since exchanges have changed theirs
FEWEST_FILLED = 3  # holidays with a repeated close, for that to be no coincidence
FEWEST_OF_OLD_WEEK = 20  # closes on a day of the week that is now shut; fewer are special sessions
TOLERATED_SHARE = 0.1  # of an exchange's holidays may have a close, as vendors repeat one now and then


@dataclass(frozen=True)
class Calendar:
    name: str
    week: frozenset[int]
    exchange: str | None = None

    def is_open(self, day: date) -> bool:
        return day.weekday() in self.week and not (self.exchange and day in _holidays(self.exchange, day.year))

    def open_days(self, after: date, through: date) -> int:
        return sum(map(self.is_open, _days(after + DAY, through)))

    def stale_days(self, last_close: date, today: date, late_days: int = 0) -> int:
        """The trading days that have no close yet, or 0 if they are no more than today and the usual `late_days`."""
        behind = self.open_days(last_close, today)
        return behind if behind > 1 + late_days else 0

    def opens_at(self, day: date) -> datetime:
        """When trading begins on a day. Where the hour is not known, that is midnight in UTC."""
        hour, zone = OPENING.get(self.exchange or "", (time(), "UTC"))
        return datetime.combine(day, hour, ZoneInfo(zone)).astimezone(UTC)

    def next_open_day(self, after: date) -> date:
        return next(filter(self.is_open, _days(after + DAY, date.max)))

    def shut_weekdays(self, first: date, last: date) -> list[date]:
        return [day for day in _days(first, last) if day.weekday() < 5 and not self.is_open(day)]


def calendar_of(dates: Sequence[date], series: str = "", chosen: str | None = None) -> Calendar:
    """The calendar that was chosen; else the series' own exchange, if the closes bear it out; else what they show."""
    recent = dates[-RECENT_CLOSES:]
    week = _week_of(recent)
    off_week = [index for index, day in enumerate(recent) if not week.is_open(day)]
    if len(off_week) >= FEWEST_OF_OLD_WEEK:  # the exchange has changed its week, so only the closes since then count
        recent = recent[off_week[-1] + 1 :] or recent
    if chosen is None and week.name == "Sunday to Thursday":
        _check_not_early(recent)
    name = chosen or EXCHANGE_OF_SERIES.get(series, "NYSE" if series.startswith("NASDAQ") else None)
    if name is None:
        return _recognised(recent, week)
    calendar = _named(name, week)
    against = _contradictions(calendar, recent)
    if against and chosen:
        raise InputError(
            f"--calendar {chosen} does not fit: {len(against)} recent closes fall on days when it is shut, "
            f"such as {against[-1]}"
        )
    return _recognised(recent, week) if against else calendar


def repeats_on_shut_days(dates: Sequence[date], repeats: set[date], chosen: str | None = None) -> set[date]:
    """Of the days whose close repeats the one before, those that fill a weekend or an exchange's holiday."""
    if not repeats or 2 * len(repeats) > len(dates):  # a price that seldom moves shows nothing
        return set()
    rows, repeated = (Counter(day.weekday() for day in days) for days in (dates, repeats))
    weekend = {weekday for weekday, count in repeated.items() if count >= max(4, (1 - TOLERATED_SHARE) * rows[weekday])}
    filled = {day for day in repeats if day.weekday() in weekend}
    recent = dates[-RECENT_CLOSES:]
    others = [day for day in recent if day in repeats and day not in filled]
    if len(others) < FEWEST_FILLED:
        return filled
    for name in [chosen] if chosen else MAIN_EXCHANGES:
        exchange = _named(name, _week_of([day for day in recent if day not in filled]))
        shut = {day for day in recent if not exchange.is_open(day)} - filled
        if len(shut) >= FEWEST_FILLED and shut <= repeats:
            return filled | {day for day in repeats if not exchange.is_open(day)}
    return filled


def _check_not_early(dates: Sequence[date]) -> None:
    if (later := _recognised([day + DAY for day in dates], Calendar("weekdays", WEEKS["weekdays"]))).exchange:
        raise InputError(
            f"the closes fall on Sunday to Thursday, each a day before a trading day of {later.name}, "
            "so they are dated a day early; give --shift-days 1"
        )


def _recognised(dates: Sequence[date], week: Calendar) -> Calendar:
    """The exchange whose holidays are exactly the weekdays without a close, or else just the week."""
    traded = set(dates)
    missing = [day for day in _days(dates[0], dates[-1]) if week.is_open(day) and day not in traded]
    if week.week != WEEKS["weekdays"] or len(missing) < FEWEST_HOLIDAYS:
        return week
    for name in (*MAIN_EXCHANGES, *_exchange_codes()):
        exchange = _named(name, week)
        if not any(map(exchange.is_open, missing)) and exchange.shut_weekdays(dates[0], dates[-1]) == missing:
            return exchange
    return week


def _week_of(dates: Sequence[date]) -> Calendar:
    """The week of the latest fortnight that had no holiday; else the smallest that holds the usual days."""
    traded = set(dates[-WEEK_CLOSES:])
    for last in reversed(dates[-WEEK_CLOSES:]):
        seen = sorted(day.weekday() for day in _days(last - 13 * DAY, last) if day in traded)
        for name, week in WEEKS.items():
            if seen == sorted(2 * [*week]):
                return Calendar(name, week)
    counts = Counter(day.weekday() for day in traded)
    usual = {weekday for weekday, count in counts.items() if 2 * count > max(counts.values())}
    name = min((name for name, week in WEEKS.items() if usual <= week), key=lambda name: len(WEEKS[name]))
    return Calendar(name, WEEKS[name])


def _named(name: str, seen: Calendar) -> Calendar:
    for week_name, week in WEEKS.items():
        if name.lower().replace("-", " ") == week_name.lower():
            return Calendar(week_name, week)
    week = seen.week if len(seen.week) == 5 else WEEKS["weekdays"]
    return Calendar(name, week, EXCHANGE_CODES.get(name.upper(), name.upper()))


def _contradictions(calendar: Calendar, dates: Sequence[date]) -> list[date]:
    """Closes on days when the calendar is shut, if there are too many to be slips."""
    against = [day for day in dates if not calendar.is_open(day)]
    holidays = len(calendar.shut_weekdays(dates[0], dates[-1]))
    return against if len(against) > TOLERATED_SHARE * holidays else []


def _days(first: date, last: date) -> Iterator[date]:
    return map(date.fromordinal, range(first.toordinal(), last.toordinal() + 1))


def _exchange_codes() -> list[str]:
    from holidays.registry import EntityLoader

    return sorted(EntityLoader.get_financial_codes(include_aliases=False))


@cache
def _holidays(exchange: str, year: int) -> frozenset[date]:
    import holidays
    from holidays.registry import EntityLoader

    if exchange not in EntityLoader.get_financial_codes():
        raise InputError(f"--calendar {exchange} is unknown: give weekdays, every day, or a code such as NYSE or XLON")
    return frozenset(holidays.financial_holidays(exchange, years=year))
