"""Split the change in each headline number by cause. The parts add up to the whole."""

from collections.abc import Callable

import msgspec
import numpy as np
from msgspec import Struct

from riskbrief.analysis.arrays import Floats
from riskbrief.analysis.changes.stages import CAUSES, CAUSES_ACROSS_SERIES, stages
from riskbrief.analysis.fits import Period
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.inputs import Previous
from riskbrief.analysis.market import Market
from riskbrief.analysis.measures import HEADLINE_NUMBERS
from riskbrief.analysis.settings import Settings
from riskbrief.analysis.shapley import shapley
from riskbrief.analysis.tables import rounded
from riskbrief.analysis.tomorrow import headline_numbers

Numbers = dict[str, float]
Forecaster = Callable[[Market, int, int, Settings, Fitter], Numbers]


class Move(Struct, frozen=True):
    """One headline number, as the two editions printed it."""

    old: float
    new: float
    change: float
    causes: dict[str, float]


def _in_decimals(difference: float) -> float:
    """A difference of two stored numbers, less the noise of binary subtraction."""
    return round(difference, 14) + 0.0


def backwards(move: Move) -> Move:
    return Move(move.new, move.old, 0.0 - move.change, {cause: 0.0 - part for cause, part in move.causes.items()})


def moves(
    old: Previous,
    new: Previous,
    fitter: Fitter,
    *,
    same_asset: bool = True,
    forecaster: Forecaster = headline_numbers,
) -> dict[str, Move]:
    """Each number of the forecaster that both editions printed. Going back in time undoes the same steps."""
    if same_asset and new.prices.dates[-1] < old.prices.dates[-1]:
        return {name: backwards(move) for name, move in moves(new, old, fitter, forecaster=forecaster).items()}
    stage_with, done = stages(old, new, same_asset=same_asset), {}

    def numbers(applied: frozenset[str]) -> Floats:
        """Stages that differ only before the fit window are computed once."""
        stage = stage_with(applied)
        market, last = stage.market, len(stage.market.dates) - 1
        start = Period(stage.fit_at, last, last + 1).fit_window.start
        used = (column[start:].tobytes() for column in vars(market).values() if column is not None)
        if (key := (*used, last - stage.fit_at, msgspec.json.encode(stage.settings))) not in done:
            found = forecaster(market, last, stage.fit_at, stage.settings, fitter)
            # Rounded as the results are, so that rounding leaves no remainder.
            done[key] = rounded(np.array([found.get(name, np.nan) for name in HEADLINE_NUMBERS]))
        return done[key]

    parts, found = shapley(CAUSES if same_asset else CAUSES_ACROSS_SERIES, numbers), {}
    for index, name in enumerate(HEADLINE_NUMBERS):
        before, after = old.headline.get(name), new.headline.get(name)
        causes = {cause: float(part[index]) for cause, part in parts.items()} | {"code": 0.0, "unexplained": 0.0}
        if before is not None and after is not None and np.isfinite(explained := sum(causes.values())):
            # What was printed, against what this code recomputes.
            causes["unexplained" if old.code == new.code else "code"] = after - before - explained
            found[name] = Move(
                before, after, _in_decimals(after - before), {c: _in_decimals(x) for c, x in causes.items()}
            )
    return found
