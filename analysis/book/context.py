"""What a book's chapters are given. The models see the book as one series: today's values held through history."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from riskbrief.analysis.arrays import Floats, Ints
from riskbrief.analysis.book.as_held import held_days, outcome
from riskbrief.analysis.book.attribution import shares, weighted_pnl
from riskbrief.analysis.book.change import Held, Split, split_change
from riskbrief.analysis.book.forecaster import Headline
from riskbrief.analysis.book.history import History, history_of, instrument_of
from riskbrief.analysis.book.risk import Stream, stream_of
from riskbrief.analysis.book.valuation import Positions, revalue
from riskbrief.analysis.context import Context
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.holdings import Position, Snapshot, with_earlier
from riskbrief.analysis.inputs import Inputs
from riskbrief.analysis.market import Market
from riskbrief.analysis.measures import MAIN_VAR, ONE_DAY
from riskbrief.analysis.scored import Numbers, Scored, paired
from riskbrief.analysis.walk_forward import FEWEST_RETURNS

# Below this share of gross exposure, a net asset value is too near zero for percentages of it to mean anything.
LEAST_NAV = 0.02


@dataclass(frozen=True)
class AsHeld:
    scored: Scored  # in money
    positions: dict[int, Positions]  # by the day of the close from which they were held
    streams: dict[int, Stream]  # likewise: their own history up to that close


class BookContext(Context):
    def __init__(self, inputs: Inputs, fitter: Fitter | None = None, *, others: Sequence[Position] = ()) -> None:
        """`others` are positions outside the book whose history is wanted too. The book must have their closes."""
        super().__init__(inputs, fitter)
        assert inputs.book is not None
        self.kind = "book"
        self.book = with_earlier(inputs.book, inputs.earlier)
        self.others = (*others, *(inputs.earlier.previous.positions if inputs.earlier else ()))
        self.last = len(self.book.dates) - 1
        self.window = slice(self.book.dates.index(self.book.start) + 1, self.last + 1)  # the days with a return

    @cached_property
    def history(self) -> History:
        """All the history that the edition has, which may start long before the window."""
        return history_of(self.book, self.others)

    @cached_property
    def positions(self) -> Positions:
        return self.history.positions(self.book.today, self.last)

    @cached_property
    def held(self) -> dict[int, Position]:
        """Today's positions, by their place among the history's instruments."""
        return {self.history.observed.columns[instrument_of(each)]: each for each in self.book.today.positions}

    @cached_property
    def names(self) -> list[str]:
        return [each.name for each in self.history.observed.instruments]

    @cached_property
    def nav(self) -> float:
        return self.book.nav or net_asset_value(self.positions, self.book.today)

    def of_nav(self, money: float) -> float:
        """Return a sum as a share of net asset value, or NaN if that is near zero or below."""
        return money / self.nav if self.nav > LEAST_NAV * self.positions.gross else np.nan

    @cached_property
    def stream(self) -> Stream:
        return stream_of(self.history, self.positions, self.window)

    @cached_property
    def market(self) -> Market:
        return Market(self.stream.dates, self.stream.returns)

    def in_money(self, loss: float) -> float:
        return float(self.stream.scale.money(loss))

    def risk_of(self, positions: Positions, *, longer: bool = False) -> dict[str, float]:
        """Forecast any positions at the last close: each one-day measure in money, and the longer ones if asked."""
        return stream_of(self.history, positions, self.window).risk(Headline(self.inputs.settings, Fitter(), longer))

    @cached_property
    def risk(self) -> dict[str, float]:
        return self.risk_of(self.positions, longer=True)

    @cached_property
    def weighted_pnl(self) -> Floats:
        return weighted_pnl(self.history, self.positions, self.window)

    @cached_property
    def shares(self) -> Floats:
        """Each instrument's share of the book's risk. They add up to 1, or are all 0 in a book without risk."""
        return shares(self.weighted_pnl, self.weighted_pnl.sum(axis=1))

    @cached_property
    def forecasts_in_money(self) -> dict[str, Numbers]:
        """Each model's forecasts at the latest closes, up to today's. The headline's may start before the others'."""
        early, money = self.forecasts.early, self.stream.scale.money
        parts = {
            name: [early, own] if early and name == "headline" else [own] for name, own in self.forecasts.models.items()
        }
        return {
            name: {each.name: money(np.concatenate([part.numbers[each.name] for part in own])) for each in ONE_DAY}
            for name, own in parts.items()
        }

    @cached_property
    def scored_in_money(self) -> dict[str, Scored]:
        """Each model's forecasts and their outcomes in money, had today's values been held on every day."""
        profits = Market(self.stream.dates, self.stream.pnl)
        return {
            name: paired(profits, profits.dates[-len(numbers[MAIN_VAR.name]) :], numbers)
            for name, numbers in self.forecasts_in_money.items()
        }

    @property
    def through_history(self) -> Scored:
        return self.scored_in_money["headline"]

    @cached_property
    def as_held(self) -> AsHeld:
        """Each forecast is the one that was issued for that day, or else is made now from what was known then.

        One that rested on a price corrected since gives way to a lower recomputed one, as in a series' record.
        """
        issued, model = {each.date: each for each in self.inputs.issued}, Headline(self.inputs.settings, self.fitter)
        positions, streams, forecasts = {}, {}, []
        for each in held_days(self.book, self.history, self.window, FEWEST_RETURNS):
            positions[each.day], streams[each.day] = each.positions, each.stream
            printed = issued.get(self.book.dates[each.day])
            counted = {measure.name: getattr(printed, measure.name, np.inf) for measure in ONE_DAY}
            if printed is None or printed.data_corrected:
                counted = {name: min(counted[name], again) for name, again in each.stream.risk(model).items()}
            forecasts.append(counted)
        pnl = np.array([outcome(self.history, held, day).sum() for day, held in positions.items()])
        numbers = {measure.name: np.array([each[measure.name] for each in forecasts]) for measure in ONE_DAY}
        dates = self.history.observed.dates[np.array(list(positions), dtype=np.int64) + 1]
        return AsHeld(Scored(dates, pnl, numbers), positions, streams)

    @cached_property
    def record(self) -> Scored:
        """The forecasts that count: as held where the holdings are known, and today's book on the other days.

        Unlike a series' record it is in money, because a book's size changes.
        """
        held, history = self.as_held.scored, self.through_history
        other = history.rows(~np.isin(history.dates, held.dates))
        numbers = {name: np.append(values, other.numbers[name]) for name, values in held.numbers.items()}
        both = Scored(np.append(held.dates, other.dates), np.append(held.realized, other.realized), numbers)
        return both.rows(np.argsort(both.dates))

    def pnl_by_position(self, day: int, *, as_held: bool) -> Floats:
        """Return each instrument's profit on one day, as it was held or at today's value."""
        if as_held:
            return outcome(self.history, self.as_held.positions[day - 1], day - 1)
        return np.asarray(revalue(self.positions, self.history.daily_moves(slice(day, day + 1)))[0])

    @cached_property
    def before(self) -> Held | None:
        """The book to compare with: the previous edition's, or else that of the day before. None if too short."""
        previous, earlier, observed = self.inputs.previous, self.inputs.earlier, self.history.observed
        if previous and earlier:
            first, last = (observed.day_of(previous.prices.dates[end]) for end in (0, -1))
            held = Held(earlier.previous, slice(max(first, 0) + 1, last + 1))
        else:
            known = [each for each in self.book.snapshots if each.date < self.book.dates[-1]]
            held = Held(known[-1] if known else self.book.today, slice(self.window.start, self.last))
        if held.days.stop - held.days.start < FEWEST_RETURNS:
            return None
        return None if np.isnan(self.history.positions(held.snapshot, held.days.stop - 1).values).any() else held

    def split(self, *, longer: bool = False) -> Split | None:
        """Split the change in risk since `before` by cause."""
        model = Headline(self.inputs.settings, Fitter(), longer)
        today = Held(self.book.today, self.window)
        return split_change(self.history, self.before, today, model, MAIN_VAR.name) if self.before else None


def net_asset_value(positions: Positions, snapshot: Snapshot) -> float:
    """Return the sum of all holdings but futures, excluded ones among them."""
    excluded = sum(each.value or 0 for each in snapshot.excluded if each.funded)
    return float(positions.values[positions.funded].sum()) + excluded


def largest(sizes: Floats, most: int) -> Ints:
    """Return the places of the largest sizes above zero, the largest first."""
    order = np.argsort(-sizes, kind="stable")[:most]
    return order[sizes[order] > 0]
