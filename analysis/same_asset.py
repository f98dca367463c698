"""Whether two sets of inputs are of one asset, and whether one corrects the other."""

from datetime import date
from itertools import pairwise
from statistics import median

from riskbrief.analysis.inputs import Inputs, Prices

# Closes that are rounded again after a rescaling move a return by less than this.
SMALLEST_CORRECTION = 1e-4


def _moves(prices: Prices) -> dict[tuple[date, date], float]:
    days = pairwise(zip(prices.dates, prices.closes, strict=True))
    return {(before, day): close / earlier - 1 for (before, earlier), (day, close) in days if earlier}


def same_asset(first: Inputs, second: Inputs) -> bool | None:
    """Whether the returns agree on most of the days that both have. None if they have no day in common."""
    if first.book or second.book:
        return None
    if first.source.kind == second.source.kind == "fred":
        return first.source.name == second.source.name
    ours, theirs = _moves(first.prices), _moves(second.prices)
    shared = [day for day in ours.keys() & theirs.keys() if ours[day] or theirs[day]]
    if not shared:
        return None
    return median(abs(ours[day] - theirs[day]) for day in shared) <= 0.1 * median(abs(ours[day]) for day in shared)


def same_basis(old: Inputs, new: Inputs) -> bool:
    """Whether two editions of one close have the same data and settings, but for implied values that came late."""
    before, after = (dict(zip(x.dates, x.closes, strict=True)) if x else {} for x in (old.implied, new.implied))
    revised = any(after.get(day, value) != value for day, value in before.items())
    same = (old.prices, old.ranges, old.book, old.settings) == (new.prices, new.ranges, new.book, new.settings)
    return same and bool(before) == bool(after) and not revised


def first_correction(old: Prices, new: Prices) -> date | None:
    """The first day of the old history whose return the new one changes or withdraws, if there is one."""
    now = _moves(new)
    changed = (
        day
        for (before, day), move in _moves(old).items()
        if before >= new.dates[0] and abs(now.get((before, day), move + 1) - move) >= SMALLEST_CORRECTION
    )
    return next(changed, None)
