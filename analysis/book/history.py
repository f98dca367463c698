"""A book's instruments on one calendar: their closes, their exchange rates and their daily moves."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import NamedTuple

import numpy as np

from riskbrief.analysis.arrays import Dates, Flags, Floats, Ints
from riskbrief.analysis.book.estimates import Peers, choose_peers, estimate
from riskbrief.analysis.book.packing import Closes, unpack
from riskbrief.analysis.book.valuation import Moves, Positions, growth
from riskbrief.analysis.holdings import Book, Kind, Position, Snapshot
from riskbrief.analysis.market import as_dates


class Instrument(NamedTuple):
    """All that decides how a position moves, apart from its size and duration."""

    name: str
    kind: Kind
    currency: str
    symbol: str
    proxy: str


def instrument_of(position: Position) -> Instrument:
    return Instrument(position.instrument, position.kind, position.currency, position.symbol, position.proxy)


@dataclass(frozen=True)
class Observed:
    """What the data says. A day is an index into `dates`, and every matrix is days by instruments or currencies.

    A change is a log return, or a yield's change in points, and belongs to the day on which it ends. A market that is
    shut keeps its last close, and its move counts when it reopens.
    """

    dates: Dates
    instruments: tuple[Instrument, ...]
    closes: Floats  # NaN before an instrument's first; 1 for cash
    changes: Floats  # NaN where history is missing
    last_close: Ints  # for each instrument, the day of its latest close; -1 if it has none
    proxy_changes: dict[int, Floats]  # by instrument
    rates: Floats  # NaN before a currency's first
    currency_of: Ints  # for each instrument, its column of `rates`
    proxy_residual: float

    @cached_property
    def columns(self) -> dict[Instrument, int]:
        return {instrument: column for column, instrument in enumerate(self.instruments)}

    @cached_property
    def kinds(self) -> np.typing.NDArray[np.str_]:
        return np.array([each.kind for each in self.instruments])

    def day_of(self, when: date) -> int:
        """Return the last day on or before a date, or -1 if the history starts later."""
        return int(np.searchsorted(self.dates, np.datetime64(when), side="right")) - 1


def observe(book: Book, positions: Iterable[Position]) -> Observed:
    """Lay the closes of the positions' instruments on the book's calendar. Instruments are in order of name."""
    dates, instruments = as_dates(book.dates), tuple(sorted(set(map(instrument_of, positions))))
    closes, changes = (np.full((len(dates), len(instruments)), np.nan, order="F") for _ in range(2))
    last_close, proxy_changes = np.full(len(instruments), -1), {}
    held = {position.symbol for position in book.today.positions}
    for column, each in enumerate(instruments):
        if each.kind == "cash":
            closes[:, column], changes[1:, column], last_close[column] = 1, 0, len(dates) - 1
        if each.symbol:
            own = unpack(book.closes[each.symbol])
            closes[:, column], changes[:, column], last_close[column] = _aligned(own, dates, each, book.max_gap_days)
            if each.symbol not in held:  # its closes may have ended because it was sold, not because of a holiday
                changes[last_close[column] + 1 :, column] = np.nan
        if each.proxy:
            proxy_changes[column] = _aligned(unpack(book.closes[each.proxy]), dates, each, book.max_gap_days)[1]
    currencies = sorted({each.currency for each in instruments})
    rates = [unpack(book.rates[code]).on(dates) if code else np.ones(len(dates)) for code in currencies]
    currency_of = np.array([currencies.index(each.currency) for each in instruments])
    return Observed(
        dates,
        instruments,
        closes,
        changes,
        last_close,
        proxy_changes,
        np.column_stack(rates),
        currency_of,
        book.proxy_residual,
    )


def _aligned(own: Closes, dates: Dates, instrument: Instrument, max_gap: int) -> tuple[Floats, Floats, int]:
    """Return the close and the change on each date, and the day of the latest close."""
    seen = np.searchsorted(own.dates, dates, side="right")
    closes = np.append(np.nan, own.values)[seen]
    changes = np.append(np.nan, np.diff(closes) if instrument.kind == "yield" else np.log(closes[1:] / closes[:-1]))
    fresh = np.flatnonzero(np.diff(seen, prepend=0))
    ends = np.append(fresh[1:], len(dates))
    for gap in np.flatnonzero(ends - fresh > max_gap + 1):
        changes[fresh[gap] + 1 : ends[gap] + 1] = np.nan
    return closes, changes, int(fresh[-1]) if len(fresh) else -1


@dataclass(frozen=True)
class History:
    """The observed history, with estimates where it is missing. Matrices are days by instruments."""

    observed: Observed
    changes: Floats  # observed, or else explained by a proxy or peers; NaN where neither is known
    residuals: dict[int, Floats]  # by instrument: its own risk on each day that was not observed
    correlations: dict[int, float]  # by instrument: how well its proxy or peers explain it

    def moves(self, first: int, last: int) -> Moves:
        """Return each instrument's move from one close to a later one, without residuals; NaN if there is no data."""
        rates = self.observed.rates[last] / self.observed.rates[first] - 1
        return Moves(self._as_moves(self.changes[first + 1 : last + 1].sum(axis=0)), rates[self.observed.currency_of])

    def is_estimated(self, first: int, last: int) -> Flags:
        """Return, for each instrument, whether any of its move from one close to a later one was not observed."""
        return np.asarray(np.isnan(self.observed.changes[first + 1 : last + 1]).any(axis=0))

    def daily_moves(self, days: slice) -> Moves:
        """Return the moves that ended on each of the days, with residuals and without NaN: days by instruments."""
        changes = np.nan_to_num(self.changes[days])
        for column, residuals in self.residuals.items():
            changes[:, column] += residuals[days]
        return Moves(self._as_moves(changes), self._rate_moves[days][:, self.observed.currency_of])

    def pnl(self, positions: Positions, days: slice) -> Floats:
        """Return the positions' total profit on each of the days, with their values held fixed.

        This is `revalue` on the daily moves, summed. As two products it is quick enough to repeat for many books.
        """
        by_currency = np.bincount(self.observed.currency_of, positions.currency_exposures)
        return self._price_moves_in_money[days] @ positions.price_exposures + self._rate_moves[days] @ by_currency

    def positions(self, snapshot: Snapshot, day: int) -> Positions:
        """Value a snapshot at the close of a day. A stated value moves with its price from the snapshot's date."""
        observed = self.observed
        stated, quantities, sensitivities = np.zeros((3, len(observed.instruments)))
        for position in snapshot.positions:
            column = observed.columns[instrument_of(position)]
            sensitivities[column] = {"cash": 0, "yield": -position.duration / 100}.get(position.kind, 1)
            if position.value is not None:
                stated[column] = position.value
            elif position.quantity is not None:
                quantities[column] = position.quantity * position.multiplier
        at_home = np.array([not each.currency for each in observed.instruments])
        held = Positions(stated, sensitivities, observed.kinds != "future", ~((observed.kinds == "cash") & at_home))
        prices = observed.closes[day] * observed.rates[day, observed.currency_of]
        since = min(max(observed.day_of(snapshot.date), 0), day)
        return held.with_values(stated * self.growth(held, since, day) + np.where(quantities, quantities * prices, 0))

    def growth(self, positions: Positions, first: int, last: int) -> Floats:
        """Return the factor by which each position's value grew between two closes, or 1 if that is not known."""
        return np.nan_to_num(growth(positions, self.moves(first, last)), nan=1.0)

    def _as_moves(self, changes: Floats) -> Floats:
        np.expm1(changes, out=changes, where=self.observed.kinds != "yield")
        return changes

    @cached_property
    def _rate_moves(self) -> Floats:
        rates = self.observed.rates
        return np.asarray(np.nan_to_num(np.diff(rates, axis=0, prepend=np.nan) / np.roll(rates, 1, axis=0)))

    @cached_property
    def _price_moves_in_money(self) -> Floats:
        prices, rates = self.daily_moves(slice(None))
        rates += 1
        prices *= rates
        return prices


def complete(observed: Observed, held: Sequence[Position], day: int) -> History:
    """Estimate the missing history from what was known at the close of `day`, when these positions were held."""
    history = History(observed, observed.changes, {}, {})
    incomplete = np.flatnonzero(np.isnan(observed.changes[1:]).any(axis=0)).tolist()
    if not incomplete:
        return history
    history, known = replace(history, changes=observed.changes.copy(order="F")), observed.changes[: day + 1]
    priced = sorted(observed.columns[instrument_of(position)] for position in held if position.symbol)
    chosen = choose_peers(known, np.array(priced, dtype=np.int64))
    peers = Peers(observed.changes[:, chosen])
    for column in incomplete:
        own, missing = known[:, column], np.isnan(observed.changes[:, column])
        guide = observed.proxy_changes.get(column)
        if guide is None:
            guide = peers.blend_for(own, chosen != column)
        name = observed.instruments[column].symbol or observed.instruments[column].name
        found = estimate(name, observed.dates, own, guide, assumed_residual=observed.proxy_residual)
        history.changes[missing, column] = found.explained[missing]
        missing[-1] = False  # the last day's profit is printed as a fact, so it gets no random part
        history.residuals[column] = np.where(missing, found.residuals, 0)
        history.correlations[column] = found.correlation
    return history


def history_of(book: Book, others: Iterable[Position] = ()) -> History:
    """Return the whole history of all that the book holds or has held, and of any other positions."""
    positions = [position for snapshot in book.snapshots for position in snapshot.positions]
    return complete(observe(book, [*positions, *book.watched, *others]), book.today.positions, len(book.dates) - 1)
