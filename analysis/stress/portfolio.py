"""What is put under stress, and what comes of it. A single series with a position is a book of one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property

import numpy as np

from riskbrief.analysis.arrays import Dates, Flags, Floats
from riskbrief.analysis.book.context import BookContext
from riskbrief.analysis.book.history import History, history_of, instrument_of
from riskbrief.analysis.book.packing import Closes, pack
from riskbrief.analysis.book.valuation import Moves, Positions, revalue
from riskbrief.analysis.context import Context
from riskbrief.analysis.errors import InputError
from riskbrief.analysis.holdings import Book, Position, Snapshot
from riskbrief.analysis.inputs import Inputs
from riskbrief.analysis.market import as_dates


@dataclass(frozen=True)
class Portfolio:
    """Positions at the close of `day`. No test of them reads a later day."""

    book: Book
    history: History
    positions: Positions
    day: int
    held: Sequence[Position]  # what the positions were valued from
    known_groups: frozenset[str] = frozenset()  # also those that have since been sold
    # The moves over every run of some days, by its length. Portfolios that are made from this one share them.
    runs: dict[int, Floats] = field(default_factory=dict)

    @property
    def dates(self) -> Dates:
        return self.history.observed.dates[: self.day + 1]

    @property
    def at_risk(self) -> Flags:
        return np.asarray((self.positions.values != 0) & self.positions.exposed)

    @cached_property
    def groups(self) -> np.typing.NDArray[np.str_]:
        by_instrument = {instrument_of(each): each.group for each in self.held}
        return np.array([by_instrument.get(each, "") for each in self.history.observed.instruments])

    def in_group(self, group: str) -> Flags:
        """Return the group's instruments. A group that has been sold has none, and one that never was is an error."""
        if group not in self.known_groups:
            raise unknown("group", group, self.known_groups)
        return np.asarray(self.groups == group)

    def share(self, instruments: Flags) -> float:
        """Return the instruments' share of gross exposure."""
        return float(np.abs(self.positions.values[instruments & self.at_risk]).sum() / (self.positions.gross or 1))

    def pnl(self, moves: Moves) -> Floats:
        """Return each position's profit, which is NaN only if something that is held has no move."""
        return np.where(self.at_risk, revalue(self.positions, moves), 0)


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """The result of one scenario. Each array has one entry per instrument."""

    kind: str  # "episode", "worst", "still", "follow", "correlations" or "reverse"
    pnl: Floats | None = None  # None if there is no result
    moves: Moves | None = None
    days: tuple[int, int] | None = None  # the two closes of a past period
    share_estimated: float = 0.0  # of gross exposure, which moves through a proxy or a fitted relation
    missing: str | None = None  # why there is no result
    not_held: tuple[str, ...] = ()  # what the scenario shocks and the portfolio does not hold

    @property
    def total(self) -> float:
        return np.nan if self.pnl is None else float(self.pnl.sum())


def unknown(noun: str, name: str, known: Iterable[str]) -> InputError:
    spellings = {each.casefold(): each for each in sorted(known)}
    close = get_close_matches(name.casefold(), spellings, n=1)
    hint = f"; did you mean {spellings[close[0]]}?" if close else ""
    return InputError(f"no {noun} of this report is named {name!r}{hint}")


def portfolio_of(context: Context) -> Portfolio | None:
    """Return today's positions with all their history, or None for a series without a position."""
    if isinstance(context, BookContext):
        return book_portfolio(context)
    if not context.inputs.settings.report.position:
        return None
    book = _book_of_one(context.inputs)
    history, last = history_of(book), len(book.dates) - 1
    return Portfolio(book, history, history.positions(book.today, last), last, book.today.positions)


def book_portfolio(context: BookContext) -> Portfolio:
    book = context.book
    groups = frozenset(each.group for snapshot in book.snapshots for each in snapshot.positions) - {""}
    return Portfolio(book, context.history, context.positions, context.last, book.today.positions, groups)


def _book_of_one(inputs: Inputs) -> Book:
    parts = [each for each in (inputs.before_window, inputs.prices) if each]
    dates = tuple(day for each in parts for day in each.dates)
    closes = Closes(as_dates(dates), np.concatenate([each.closes for each in parts]))
    symbol = inputs.source.column or inputs.series
    position = Position(inputs.series, value=inputs.settings.report.position, symbol=symbol)
    return Book(
        currency="",
        dates=dates,
        start=inputs.prices.dates[0],
        snapshots=(Snapshot(dates[-1], (position,)),),
        closes={symbol: pack(closes)},
        doubts={symbol: inputs.settings.doubts},
    )
