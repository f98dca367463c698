"""What a model is asked for, and what it gives back: periods of days, and a distribution for each day."""

from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from riskbrief.analysis.arrays import Flags, Floats
from riskbrief.analysis.measures import Measure

FIT_DAYS = 1000


class Distribution(Protocol):
    """The next log return, on each of a run of days. Quantiles and tail means are returns: losses are negative."""

    def quantiles(self, levels: Floats) -> Floats:
        """One row per day, one column per level."""

    def tail_mean(self, level: float) -> Floats:
        """Each day's mean return below its quantile at `level`."""

    def probability_below(self, threshold: float) -> Floats: ...


def loss_of(distribution: Distribution, measure: Measure) -> Floats:
    """The measure on each of the distribution's days, positive for a loss."""
    if measure.kind == "es":
        return -distribution.tail_mean(measure.level)
    return -distribution.quantiles(np.array([measure.level]))[..., 0]


@dataclass(frozen=True)
class Period:
    """One fit, made at the close `fit_at`, and the closes that it serves: from `start` to just before `stop`."""

    fit_at: int
    start: int
    stop: int

    @property
    def fit_window(self) -> slice:
        return slice(max(0, self.fit_at + 1 - FIT_DAYS), self.fit_at + 1)

    @property
    def days(self) -> slice:
        return slice(self.start, self.stop)


@dataclass(frozen=True)
class Fitted:
    distribution: Distribution  # for the period's days
    parameters: dict[str, float] = field(default_factory=dict)
    failure: str | None = None  # why the fit failed, and what was used in its place
    uses_implied: Flags | None = None  # for each of the days; None for a model that never reads it
