"""Put holdings, prices and rates together as the checked book of one close. No position is dropped in silence."""

import datetime
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from msgspec.structs import replace

from riskbrief.analysis.arrays import Dates
from riskbrief.analysis.book.packing import Closes, pack
from riskbrief.analysis.errors import InputError
from riskbrief.analysis.holdings import AS_HELD_DAYS, FEWEST_FITTED_MOVES, Book, Excluded, Position, Snapshot
from riskbrief.report.sources.book import limits
from riskbrief.report.sources.book.calendar import book_days
from riskbrief.report.sources.book.checks import check_rate, checked, days_behind, settled
from riskbrief.report.sources.book.holdings import Row
from riskbrief.report.sources.book.positions import Holding, holdings_of, reporting_currency
from riskbrief.report.sources.book.problems import Problems
from riskbrief.report.sources.book.settings import BookSettings
from riskbrief.report.sources.request import DataSettings
from riskbrief.report.sources.window import usual_start

# History before the window is kept, for stress tests, back to where this share of the instruments has closes.
LEAST_COVERAGE = 0.1
WAYS_OUT = "name a proxy (book.proxies), or leave it out (book.exclude)"


class MarketData(Protocol):
    """Where closes and rates come from. Each method leaves out what it does not have."""

    def closes(self, symbols: Collection[str]) -> dict[str, Closes]: ...

    def rates(self, reporting: str, currencies: Collection[str]) -> dict[str, Closes]: ...


@dataclass(frozen=True)
class Known:
    """The closes and rates of some positions up to one day."""

    closes: dict[str, Closes]
    rates: dict[str, Closes]


def known_until(
    market: MarketData, positions: Sequence[Position], currency: str, last: datetime.date, settings: BookSettings
) -> Known:
    def cut(series: dict[str, Closes]) -> dict[str, Closes]:
        until = {
            name: settled(each, settings.doubts.get(name)).until(np.datetime64(last)) for name, each in series.items()
        }
        return {name: until[name] for name in sorted(until) if len(until[name].dates)}

    symbols = {symbol for each in positions for symbol in (each.symbol, each.proxy) if symbol}
    if len(symbols) > limits.MAX_INSTRUMENTS:
        raise InputError(f"the book has {len(symbols):,} instruments, and the limit is {limits.MAX_INSTRUMENTS:,}")
    currencies = {each.currency for each in positions} - {""}
    return Known(cut(market.closes(symbols)), cut(market.rates(currency, currencies) if currencies else {}))


def assemble(
    rows: Sequence[Row], market: MarketData, data: DataSettings, settings: BookSettings, as_of: datetime.date | None
) -> Book:
    """Return the book at the last close on or before `as_of`, or raise one error that names every problem."""
    currency, problems = reporting_currency(rows, settings, data.currency), Problems()
    by_date: dict[datetime.date | None, list[Row]] = {}
    for row in sorted(rows, key=lambda row: row.date or datetime.date.min):
        by_date.setdefault(row.date, []).append(row)

    def days_until(last: datetime.date) -> Dates:
        today = holdings_of(by_date[_dates_until(list(by_date), last)[-1]], settings, currency, Problems())
        positions = [each.position for each in today if not each.excluded]
        return _days_of(positions, known_until(market, positions, currency, last, settings))

    dates = days_until(as_of or datetime.date.max)
    if len(dates) and _dates_until(list(by_date), dates[-1].item()) != _dates_until(
        list(by_date), as_of or datetime.date.max
    ):
        dates = days_until(dates[-1].item())  # the newest holdings are of a day that has no close yet
    close = dates[-1].item() if len(dates) else as_of or datetime.date.max
    held = {
        day: holdings_of(by_date[day], settings, currency, problems) for day in _recent(list(by_date), dates, close)
    }
    positions = [each.position for holdings in held.values() for each in holdings]
    known = known_until(market, positions, currency, close, settings)
    snapshots = [snapshot_of(min(day or close, close), holdings, known, problems) for day, holdings in held.items()]
    if not len(dates):
        problems.stop_if_any("The book")
        raise InputError("the book holds nothing but cash and excluded positions, so it has no prices to follow")

    start = _window_start(dates, data.start)
    known = checked_data(
        [each for snapshot in snapshots for each in snapshot.positions], known, start, settings, problems
    )
    check_current(snapshots[-1].positions, known, dates[dates >= np.datetime64(start)], data.max_gap_days, problems)
    problems.stop_if_any("The book")
    dates = _covered(dates, known, start)
    return Book(
        currency=currency,
        dates=tuple(dates.tolist()),
        start=start,
        snapshots=tuple(snapshots),
        closes=packed(known.closes),
        rates=packed(known.rates),
        holdings_date=list(held)[-1],
        nav=settings.nav,
        max_gap_days=data.max_gap_days,
        proxy_residual=settings.proxy_residual,
        doubts=settings.doubts,
    )


def packed_data(positions: Sequence[Position], market: MarketData, book: Book, settings: BookSettings) -> Book:
    """Return the book with the closes and rates of other positions in place of its own, where they are sound.

    These are for what is no longer held, whose prices the user may have stopped keeping. So a fault stops nothing.
    """
    known, sound = known_until(market, positions, book.currency, book.dates[-1], settings), Known({}, {})
    for position in {(each.symbol, each.proxy, each.currency): each for each in positions}.values():
        own = checked_data([position], known, book.start, settings, problems := Problems())
        if not problems.by_cause:
            sound.closes.update(own.closes)
            sound.rates.update(own.rates)
    return replace(book, closes=packed(sound.closes), rates=packed(sound.rates))


def packed(series: dict[str, Closes]) -> dict[str, bytes]:
    return {name: pack(closes) for name, closes in series.items()}


def _dates_until(dates: list[datetime.date | None], last: datetime.date) -> list[datetime.date | None]:
    """A file with one date is today's holdings whatever that date is; page one gives it."""
    if len(dates) > 1 and dates[0] and dates[0] > last:
        raise InputError(f"the first holdings are dated {dates[0]}, which is after {last}")
    return [day for day in dates if day is None or day <= last] or dates


def _recent(stated: list[datetime.date | None], dates: Dates, close: datetime.date) -> list[datetime.date | None]:
    """Return the dates of the holdings that the backtest as held can reach."""
    stated = _dates_until(stated, close)
    reach = dates[-AS_HELD_DAYS - 1 :][0].item() if len(dates) else close
    return stated[max(0, sum(day is not None and day <= reach for day in stated) - 1) :]


def _days_of(positions: Sequence[Position], known: Known) -> Dates:
    """The days come from the instruments' own closes, extended backwards by any proxy's; else from the rates."""
    series = []
    for position in positions:
        own, proxy = known.closes.get(position.symbol), known.closes.get(position.proxy)
        if own and proxy:
            earlier = proxy.until(own.dates[0] - 1)
            own = Closes(np.append(earlier.dates, own.dates), np.append(earlier.values, own.values))
        series += [closes] if (closes := own or proxy) else []
    series = series or list(known.rates.values())
    return book_days(series) if series else np.array([], dtype="datetime64[D]")


def _window_start(dates: Dates, chosen: datetime.date | None) -> datetime.date:
    window = dates[dates >= np.datetime64(chosen or usual_start(dates[-1].item()))]
    if not len(window):
        raise InputError(f"--start {chosen} is after the book's last close, on {dates[-1]}")
    start: datetime.date = window[0].item()
    return start


def _covered(dates: Dates, known: Known, start: datetime.date) -> Dates:
    firsts = sorted(closes.dates[0] for closes in (known.closes or known.rates).values())
    dates = dates[dates >= min(firsts[int(LEAST_COVERAGE * len(firsts))], np.datetime64(start))]
    if len(dates) * len(firsts) > limits.MAX_CLOSES:
        raise InputError(
            f"{len(firsts):,} instruments over {len(dates):,} days are more than the limit of "
            f"{limits.MAX_CLOSES:,} closes; remove the oldest days from the prices"
        )
    return dates


def snapshot_of(day: datetime.date, holdings: Sequence[Holding], known: Known, problems: Problems) -> Snapshot:
    """Match each holding with its closes and its rate."""
    positions, excluded = [], []
    for holding in holdings:
        position = holding.position
        if holding.excluded:
            excluded.append(Excluded(position.instrument, _value_on(day, position, known), position.kind != "future"))
            continue
        priced = position.kind == "cash" or (holding.linear and position.symbol in known.closes)
        if not priced and not position.value and not position.quantity:
            continue  # a position that has been closed has no risk to miss
        if position.currency and position.currency not in known.rates:
            problems.add(f"No exchange rate for {position.currency}; give --fx a file with it, or fred", holding.label)
        if position.proxy and position.proxy not in known.closes:
            problems.add("The proxy has no prices", f"{position.proxy} for {holding.label}")
        elif not holding.linear and not position.proxy:
            problems.add(f"An option or the like cannot be modelled; {WAYS_OUT}", holding.label)
        elif not priced and not position.proxy:
            mend = "add them, give its name in the prices (book.symbols), say that it is cash (book.kinds)"
            problems.add(f"No prices; {mend}, {WAYS_OUT}", holding.label)
        elif not priced and position.value is None:
            problems.add("With only a proxy's prices, a holding needs a value, not a quantity", holding.label)
        positions.append(position if priced else replace(position, symbol=""))
    return Snapshot(day, tuple(positions), tuple(excluded))


def _value_on(day: datetime.date, position: Position, known: Known) -> float | None:
    def last_of(closes: Closes | None) -> float:
        return float(closes.on(np.array([np.datetime64(day)]))[0]) if closes else np.nan

    if position.value is not None or position.quantity is None:
        return position.value
    price = 1.0 if position.kind == "cash" else last_of(known.closes.get(position.symbol))
    rate = last_of(known.rates.get(position.currency)) if position.currency else 1.0
    value = position.quantity * position.multiplier * price * rate
    return None if np.isnan(value) else value


def checked_data(
    positions: Sequence[Position], known: Known, start: datetime.date, settings: BookSettings, problems: Problems
) -> Known:
    """Check the series that the positions use, and return those alone."""
    uses = {(symbol, each.kind == "yield") for each in positions for symbol in (each.symbol, each.proxy)}
    closes = {
        symbol: checked(symbol, known.closes[symbol], start, settings.doubts.get(symbol), problems, is_yield=is_yield)
        for symbol, is_yield in sorted(uses)
        if symbol in known.closes
    }
    codes = sorted({each.currency for each in positions} & known.rates.keys())
    return Known(
        closes, {code: checked(code, known.rates[code], start, settings.doubts.get(code), problems) for code in codes}
    )


def check_current(positions: Sequence[Position], known: Known, window: Dates, max_gap: int, problems: Problems) -> None:
    """What is held today needs recent closes, enough of them to complete its history, and rates throughout."""
    for position in positions:
        own, proxy = known.closes.get(position.symbol), known.closes.get(position.proxy)
        current = [closes for closes in (own, proxy) if closes]
        if current and min(days_behind(closes, window) for closes in current) > max_gap:
            cause = f"The closes ended more than {max_gap} trading days ago; add the later ones, {WAYS_OUT}"
            problems.add(cause, f"{position.instrument} (on {current[0].dates[-1]})")
        if own and not proxy and len(own.dates) <= FEWEST_FITTED_MOVES < len(window):
            cause = f"Fewer than {FEWEST_FITTED_MOVES + 1} closes are too few to judge the risk; {WAYS_OUT}"
            problems.add(cause, position.instrument)
    for code in sorted({each.currency for each in positions} & known.rates.keys()):
        check_rate(code, known.rates[code], window, max_gap, problems)
