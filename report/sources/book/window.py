"""The inputs of one edition of a book, and what it takes over from earlier editions."""

import datetime
from bisect import bisect_left, bisect_right
from pathlib import Path

from msgspec.structs import replace

from riskbrief.analysis.book.earlier import earlier_of
from riskbrief.analysis.errors import InputError
from riskbrief.analysis.holdings import AS_HELD_DAYS, Book, Earlier, Snapshot
from riskbrief.analysis.inputs import Inputs, Prices
from riskbrief.analysis.outside_inputs import DatedPnl
from riskbrief.analysis.settings import Settings
from riskbrief.report import clock
from riskbrief.report.sources import checks
from riskbrief.report.sources.book.load import LoadedBook
from riskbrief.report.sources.book.watched import with_watched
from riskbrief.report.sources.calendars import calendar_of


def book_inputs_at(loaded: LoadedBook, as_of: datetime.date | None, settings: Settings) -> Inputs:
    """Return the checked inputs of the edition for the last close on or before `as_of`."""
    data, book = loaded.data, loaded.at(as_of)
    dates, name = book.dates[bisect_left(book.dates, book.start) :], "the book"
    checks.check_daily(dates, name)
    calendar, last = calendar_of(dates, chosen=data.calendar), dates[-1]
    if calendar.opens_at(last) > clock.now():
        raise InputError(f"the prices have a close for {last}, a trading day that has not begun; correct its date")
    checks.check_holes(dates, name, calendar, data.max_gap_days)
    return Inputs(
        series=data.name,
        source=loaded.source,
        prices=Prices(dates, (1.0,) * len(dates)),
        target_date=calendar.next_open_day(last),
        calendar=calendar.name,
        settings=settings,
        stale_days=0 if data.demo_book else calendar.stale_days(last, as_of or clock.today(), data.late_days),
        book=with_watched(loaded, book, settings),
        actual_pnl=_actual_pnl(loaded, dates),
        price_sources=loaded.price_sources(last),
        rate_sources=loaded.rate_sources(last) if book.rates else (),
    )


def _actual_pnl(loaded: LoadedBook, dates: tuple[datetime.date, ...]) -> DatedPnl | None:
    if not (path := loaded.settings.actual_pnl):
        return None
    from riskbrief.report.sources.outside.read import read_pnl

    pnl = read_pnl(Path(path), loaded.data, loaded.settings.actual_pnl_column, "book.actual_pnl_column")
    kept = slice(bisect_left(pnl.dates, dates[-AS_HELD_DAYS:][0]), bisect_right(pnl.dates, dates[-1]))
    return DatedPnl(pnl.dates[kept], pnl.values[kept])


def with_later_prices(loaded: LoadedBook, book: Book, earlier: Earlier) -> Earlier:
    """What has been sold still made a profit or loss on its last day, so look it up in today's sources."""
    if not (earlier.closes or earlier.rates):
        return earlier
    from riskbrief.report.sources.book.assemble import packed_data

    snapshots: tuple[Snapshot, ...] = (earlier.previous, *earlier.snapshots)
    sold = [
        position
        for snapshot in snapshots
        for position in snapshot.positions
        if {position.symbol, position.proxy} & earlier.closes.keys() or position.currency in earlier.rates
    ]
    stored = replace(book, closes=earlier.closes, rates=earlier.rates)
    later = packed_data(sold, loaded.market, book, loaded.settings)
    return earlier_of(book, earlier.previous, earlier.snapshots, stored, later)
