"""Split the change in a book's risk into trades, price and currency moves, and volatility and correlation.

Each cause gets its Shapley value: the mean of its effect over every order in which the three could be applied. The
parts add up to the whole, and none depends on an order.
"""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from riskbrief.analysis.arrays import Flags, Floats
from riskbrief.analysis.book.attribution import shares, weighted_pnl
from riskbrief.analysis.book.history import History, instrument_of
from riskbrief.analysis.book.risk import Forecaster, stream_of
from riskbrief.analysis.book.valuation import Positions
from riskbrief.analysis.holdings import Snapshot
from riskbrief.analysis.shapley import shapley

CAUSES = ("trades", "prices", "volatility")
SAME_VALUE = 1e-4  # values are rounded, and so are adjusted prices


@dataclass(frozen=True)
class Held:
    """What one edition held, and its window. The last day of the window is its close."""

    snapshot: Snapshot
    days: slice


@dataclass(frozen=True)
class Split:
    """All in money. The arrays have one entry per instrument."""

    old: dict[str, float]  # by measure, recomputed from this history
    parts: dict[str, dict[str, float]]  # by measure, then by cause
    by_position: dict[str, Floats]  # by cause, for the measure that was asked for
    traded: Floats  # the value bought, or sold if negative, at the later prices


def split_change(history: History, old: Held, new: Held, forecaster: Forecaster, measure: str) -> Split:
    books, windows = _books(history, old, new), (old.days, new.days)
    states = [frozenset(causes) for count in range(len(CAUSES) + 1) for causes in combinations(CAUSES, count)]
    held = {on: (books["trades" in on, "prices" in on], windows["volatility" in on]) for on in states}
    risk = {on: stream_of(history, *each).risk(forecaster) for on, each in held.items()}
    pnl = {on: weighted_pnl(history, *each) for on, each in held.items()}
    was = risk[frozenset()]
    by_cause = shapley(CAUSES, lambda on: np.array(list(risk[on].values())))
    parts = {name: {cause: float(part[row]) for cause, part in by_cause.items()} for row, name in enumerate(was)}

    by_position = shapley(CAUSES, lambda on: risk[on][measure] * shares(pnl[on], pnl[on].sum(axis=1)))
    for cause in ("trades", "prices"):  # these belong to the positions whose size changed, and to no others
        steps = [(on, on | {cause}) for on in states if cause not in on]
        effects = np.mean([_effects(pnl[a], pnl[b], risk[a][measure] + risk[b][measure]) for a, b in steps], axis=0)
        sizes = np.abs(effects)
        by_position[cause] = effects + (parts[measure][cause] - effects.sum()) * sizes / (sizes.sum() or 1)
    return Split(was, parts, by_position, books[True, True].values - books[False, True].values)


def _books(history: History, old: Held, new: Held) -> dict[tuple[bool, bool], Positions]:
    """Return the positions by whether the holdings are the new ones, and whether the prices are."""
    first, last = old.days.stop - 1, new.days.stop - 1
    before, after = history.positions(old.snapshot, first), history.positions(new.snapshot, last)
    drifted = before.values * history.growth(before, first, last)
    kept = _untraded(history, old.snapshot, new.snapshot, np.isclose(after.values, drifted, rtol=SAME_VALUE))
    old_at_new = np.where(kept, after.values, drifted)
    new_at_old = np.where(kept, before.values, after.values / history.growth(after, first, last))
    return {
        (False, False): before,
        (False, True): before.with_values(old_at_new),
        (True, False): after.with_values(new_at_old),
        (True, True): after,
    }


def _untraded(history: History, old: Snapshot, new: Snapshot, followed_price: Flags) -> Flags:
    """Return, for each instrument, whether its quantity is the same, whatever its adjusted price did.

    Where the holdings give values alone, a value that is the same or has only moved with its price is no trade.
    """
    earlier, columns = {instrument_of(each): each for each in old.positions}, history.observed.columns
    kept = followed_price.copy()
    for now in new.positions:
        was, column = earlier.get(instrument_of(now)), columns[instrument_of(now)]
        if was and now.quantity is not None and was.quantity is not None:
            kept[column] = (was.quantity, was.multiplier) == (now.quantity, now.multiplier)
        elif was and was.value and now.value:
            kept[column] |= math.isclose(was.value, now.value)
    return kept


def _effects(before: Floats, after: Floats, both_risks: float) -> Floats:
    """Return about what each position's change of size does to the risk, given weighted profits before and after.

    The change in volatility is exactly the sum of each change's covariance with the two books, over the sum of their
    volatilities. Risk is taken as a multiple of volatility.
    """
    totals = before.sum(axis=1), after.sum(axis=1)
    volatility = sum(np.linalg.norm(total) for total in totals) or np.inf
    return np.asarray((totals[0] + totals[1]) @ (after - before) * both_risks / volatility**2)
