"""A limit's use on each day: as it was reported, and recomputed from what was held on the days that were missed."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

import numpy as np
from msgspec.structs import replace

from riskbrief.analysis.limits.exposure import Exposure
from riskbrief.analysis.limits.held import HeldOn
from riskbrief.analysis.stress_settings import Limit, LimitDay, is_breach

YEAR = 250  # closes
CORRECTION = 1e-3  # a day's profit that has changed by this share of gross exposure means that its data was corrected


@dataclass(frozen=True)
class Breach:
    began: date
    last: date
    ended: date | None  # the first close back within the limit
    days: int  # closes from the first to the last
    highest_use: float
    may_be_older: bool  # it began on the first day that could be recomputed


def limit_day(
    limit: Limit, held: Exposure, level: float, basis: Literal["reported", "recomputed", "backfilled"]
) -> LimitDay:
    reading = held.reading(limit, level)
    amount, allowed = (None if np.isnan(each) else each for each in reading)
    return LimitDay(
        date=held.portfolio.book.dates[held.portfolio.day],
        limit=limit.name,
        amount=amount,
        allowed=allowed,
        use=reading.use,
        basis=basis,
        subject=limit.subject,
        level=level,
        size=held.size,
        day_pnl=held.day_pnl,
    )


def earlier_days(
    limit: Limit, carried: Sequence[LimitDay], dates: Sequence[date], held_on: HeldOn, *, size: float, as_held: bool
) -> list[LimitDay]:
    """Return the record up to the day before the last of `dates`. It starts with the first day that is carried.

    A missed day takes the limit and the size of the day before it. With `as_held`, a limit without a record gets one
    for the whole year, at today's level and `size`.
    """
    by_date = {each.date: each for each in carried if (each.limit, each.subject) == (limit.name, limit.subject)}
    if not by_date and not as_held:
        return []
    start = min(by_date, default=dates[-YEAR:][0])
    level, size = (by_date[start].level, by_date[start].size) if by_date else (limit.level, size)
    days = [each for each in by_date.values() if each.date < dates[0]]
    is_corrected = False
    for day in range(bisect_left(dates, start), len(dates) - 1):
        old = by_date.get(dates[day])
        # A backfilled edition may show later holdings, or a later limit.
        if old is None or old.basis == "backfilled":
            if held := held_on(day, size):
                days.append(limit_day(limit, held, level, "recomputed"))
            continue
        level, size = old.level, old.size
        if (held := held_on(day, size)) and (is_corrected := is_corrected or _has_changed(old, held)):
            old = _after_correction(old, limit_day(limit, held, level, "recomputed"))
        days.append(old)
    return days


def _has_changed(old: LimitDay, held: Exposure) -> bool:
    return abs(held.day_pnl - old.day_pnl) > CORRECTION * held.portfolio.positions.gross


def _after_correction(old: LimitDay, new: LimitDay) -> LimitDay:
    """What was reported stands, unless the correction makes or unmakes a breach."""
    if old.basis == "recomputed":
        return new
    if old.basis == "reported" and is_breach(old.use) == is_breach(new.use):
        return replace(old, day_pnl=new.day_pnl)
    return replace(new, basis="corrected")


def breaches_in(days: Sequence[LimitDay], dates: Sequence[date]) -> list[Breach]:
    """Return each run of breached days, oldest first. A day that could not be measured does not end one."""
    measured, breaches, first = [each for each in days if each.use is not None], [], 0
    calendar = sorted({*dates[bisect_left(dates, days[0].date) :], *(each.date for each in days)})
    for at, each in enumerate(measured):
        if not is_breach(each.use):
            first = at + 1
        elif at + 1 == len(measured) or not is_breach(measured[at + 1].use):
            run = measured[first : at + 1]
            breaches.append(
                Breach(
                    began=run[0].date,
                    last=each.date,
                    ended=measured[at + 1].date if at + 1 < len(measured) else None,
                    days=bisect_left(calendar, each.date) - bisect_left(calendar, run[0].date) + 1,
                    highest_use=max(day.use or 0 for day in run),
                    may_be_older=first == 0 and run[0].basis == "recomputed",
                )
            )
    return breaches
