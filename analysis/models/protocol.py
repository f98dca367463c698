"""What a forecasting model is: one module with LABEL, DESCRIPTION, REFIT and `forecast`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from riskbrief.analysis.arrays import Floats
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.market import Market

FIT_DAYS = 1000

Refit = Literal["month", "year"]


class Distribution(Protocol):
    """The next log return, on each of a run of days. Quantiles and tail means are returns: losses are negative."""

    def quantiles(self, levels: Floats) -> Floats:
        """One row per day, one column per level."""

    def tail_mean(self, level: float) -> Floats:
        """Each day's mean return below its quantile at `level`."""

    def probability_below(self, threshold: float) -> Floats: ...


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


class Model(Protocol):
    LABEL: str
    DESCRIPTION: str  # for the appendix on method
    REFIT: Refit

    def forecast(self, market: Market, periods: Sequence[Period], *, seed: int, fitter: Fitter) -> list[Fitted]:
        """One result per period. Day i may use `market` from the fit window's start up to index i, and nothing else."""
