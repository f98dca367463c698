"""Days added, dropped and revised."""

import datetime

from msgspec import Struct

from riskbrief.analysis.inputs import Prices


class Revision(Struct, frozen=True):
    """A day within both windows that they disagree on. None is a day that one of them lacks."""

    date: datetime.date
    old: float | None
    new: float | None


class DataChange(Struct, frozen=True):
    """`added` and `dropped` lie outside the span that both windows cover, so a window that slides revises nothing."""

    added: list[datetime.date]
    dropped: list[datetime.date]
    revised: list[Revision]
    unchanged: int

    def __bool__(self) -> bool:
        return bool(self.added or self.dropped or self.revised)


def by_date(prices: Prices | None) -> dict[datetime.date, float]:
    return dict(zip(prices.dates, prices.closes, strict=True)) if prices else {}


def data_change(old: Prices | None, new: Prices | None) -> DataChange:
    before, after = by_date(old), by_date(new)
    first = max(min(each, default=datetime.date.max) for each in (before, after))
    last = min(max(each, default=datetime.date.min) for each in (before, after))
    unequal = sorted({day for day, _ in before.items() ^ after.items()})
    outside = [day for day in unequal if not first <= day <= last]
    return DataChange(
        added=[day for day in outside if day in after],
        dropped=[day for day in outside if day in before],
        revised=[Revision(day, before.get(day), after.get(day)) for day in unequal if first <= day <= last],
        unchanged=len(before.items() & after.items()),
    )
