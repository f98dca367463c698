"""Turn proposed trades into positions that a book can be valued with."""

import re
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from riskbrief.analysis.book.packing import Closes, unpack
from riskbrief.analysis.errors import InputError
from riskbrief.analysis.holdings import Book, Position, Snapshot
from riskbrief.analysis.market import as_dates
from riskbrief.report.sources.book.assemble import (
    Known,
    MarketData,
    check_current,
    checked_data,
    known_until,
    packed,
    snapshot_of,
)
from riskbrief.report.sources.book.holdings import Row
from riskbrief.report.sources.book.positions import LARGEST_AMOUNT, holdings_of
from riskbrief.report.sources.book.problems import Problems
from riskbrief.report.sources.book.settings import BookSettings

_AMOUNT = re.compile(r"[-+]?(\d+(_\d+)*\.?\d*|\.\d+)([eE][-+]?\d{1,2})?")


def typed_trade(column: str, text: str) -> Row:
    """Read INSTRUMENT=AMOUNT, as given to --value or --quantity."""
    instrument, _, amount = text.rpartition("=")
    if not instrument or not _AMOUNT.fullmatch(amount):
        raise InputError(f"--{column} takes an instrument and a plain number, such as SPY=-1000, not {text!r}")
    return Row(f"--{column}", instrument.strip(), {}, {column: float(amount)}, None)


def priced_trades(
    rows: Sequence[Row], book: Book, valued: Snapshot, nav: float, market: MarketData, settings: BookSettings
) -> tuple[Book, list[Position]]:
    """Return the trades, and the book with the closes of any that it does not hold. `valued` is its holdings."""
    held, problems = {each.instrument: each for each in valued.positions}, Problems()
    trades = [_in_holding(row, held[row.instrument], nav, problems) for row in rows if row.instrument in held]
    settings = replace(settings, nav=nav if nav > 0 else None, exclude=())
    new = holdings_of([row for row in rows if row.instrument not in held], settings, book.currency, problems)
    if new:
        wanted = [each.position for each in new]
        found = known_until(market, wanted, book.currency, book.dates[-1], settings)
        symbols = {symbol for each in wanted for symbol in (each.symbol, each.proxy)}
        rates = _unpacked(book.rates, {each.currency for each in wanted})
        known = Known(found.closes | _unpacked(book.closes, symbols), found.rates | rates)
        positions = snapshot_of(book.dates[-1], new, known, problems).positions
        known, dates = checked_data(positions, known, book.start, settings, problems), as_dates(book.dates)
        check_current(positions, known, dates[dates >= np.datetime64(book.start)], book.max_gap_days, problems)
        book = replace(book, closes=packed(known.closes) | book.closes, rates=packed(known.rates) | book.rates)
        trades += positions
    problems.stop_if_any("The list of trades")
    return book, trades


def _unpacked(stored: dict[str, bytes], names: set[str]) -> dict[str, Closes]:
    return {name: unpack(stored[name]) for name in names & stored.keys()}


def _in_holding(row: Row, held: Position, nav: float, problems: Problems) -> Position:
    """A trade in something that is held takes its kind, currency and prices from the holding."""
    quantity, value, label = row.numbers.get("quantity"), row.numbers.get("value"), f"{row.instrument} ({row.place})"
    if quantity is None and value is None and "weight" in row.numbers:
        value = row.numbers["weight"] * nav
    elif quantity is not None and value is None and held.quantity and held.value is not None:
        value = held.value * quantity / held.quantity
    if value is None and quantity is None:
        problems.add("No quantity, value or weight", label)
    elif value is None and not (held.kind == "cash" or (held.kind == "security" and held.symbol)):
        problems.add("The size of one unit is not known, so give this trade's value", label)
    elif max(abs(quantity or 0), abs(value or 0)) > LARGEST_AMOUNT:
        problems.add("The amount is too large to be real", label)
    return replace(held, quantity=quantity, value=value)
