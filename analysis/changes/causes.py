"""Split the change in each headline number by cause. The parts add up to the whole."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from msgspec import Struct

from riskbrief.analysis.changes.stages import Stage, stage_of, stages, stages_across_series
from riskbrief.analysis.fits import Period
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.inputs import Previous
from riskbrief.analysis.market import Market
from riskbrief.analysis.settings import StudySettings
from riskbrief.analysis.tables import rounded
from riskbrief.analysis.tomorrow import headline_numbers

Numbers = dict[str, float]
Forecaster = Callable[[Market, int, int, StudySettings, Fitter], Numbers]


class Move(Struct, frozen=True):
    """One headline number, as the two editions printed it."""

    old: float
    new: float
    change: float
    causes: dict[str, float]  # in the order in which they were applied


def _stored(numbers: Numbers) -> Numbers:
    """Rounded as the results are, so that rounding is no remainder."""
    return dict(zip(numbers, rounded(np.array(list(numbers.values()))).tolist(), strict=True))


@dataclass(frozen=True)
class _Recomputer:
    """Stages that differ only before the fit window are computed once, so their difference is exactly zero."""

    forecaster: Forecaster
    fitter: Fitter
    done: dict[object, Numbers] = field(default_factory=dict)

    def __call__(self, stage: Stage) -> Numbers:
        market, last = stage.market, len(stage.market.dates) - 1
        used = slice(Period(stage.fit_at, last, last + 1).fit_window.start, None)
        implied = None if market.implied is None or np.isnan(market.implied[-1]) else market.implied[used].tobytes()
        key = (market.returns[used].tobytes(), implied, last - stage.fit_at, stage.study)
        if key not in self.done:
            self.done[key] = _stored(self.forecaster(market, last, stage.fit_at, stage.study, self.fitter))
        return self.done[key]


def _move(name: str, old: Previous, new: Previous, start: Numbers, steps: dict[str, Numbers]) -> Move | None:
    before, after = old.headline.get(name), new.headline.get(name)
    if before is None or after is None:
        return None
    path = [start[name], *(numbers[name] for numbers in steps.values())]
    remainder = (after - path[-1]) + (path[0] - before)  # what was printed, against what this code recomputes
    causes = dict(zip(steps, np.diff(path).tolist(), strict=True)) | {"code": 0.0, "unexplained": 0.0}
    causes["unexplained" if old.code == new.code else "code"] = remainder
    return Move(before, after, _in_decimals(after - before), {cause: _in_decimals(x) for cause, x in causes.items()})


def _in_decimals(difference: float) -> float:
    """A difference of two stored numbers, less the noise of binary subtraction."""
    return round(difference, 14) + 0.0


def _backwards(move: Move) -> Move:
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
        return {name: _backwards(move) for name, move in moves(new, old, fitter, forecaster=forecaster).items()}
    recomputed = _Recomputer(forecaster, fitter)
    start = recomputed(stage_of(old))
    way = stages(old, new) if same_asset else stages_across_series(old, new)
    steps = {cause: recomputed(stage) for cause, stage in way.items()}
    return {name: move for name in start if (move := _move(name, old, new, start, steps))}
