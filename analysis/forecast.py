"""What the walk-forward gives: every model's forecasts on the same days."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from riskbrief.analysis.arrays import Dates, Floats
from riskbrief.analysis.fits import Fitted, Period
from riskbrief.analysis.market import Market
from riskbrief.analysis.scored import Numbers, Scored, paired


@dataclass(frozen=True)
class Forecast:
    """One model, with one value per close. VaR and ES are log returns, positive for losses."""

    numbers: Numbers
    periods: list[Period]
    fits: list[Fitted]

    @property
    def latest(self) -> dict[str, float]:
        return {name: float(values[-1]) for name, values in self.numbers.items()}

    def quantiles(self, levels: Floats) -> Floats:
        """Any other quantiles of the next return: one row per day, one column per level."""
        return np.concatenate([fit.distribution.quantiles(levels) for fit in self.fits])


@dataclass(frozen=True)
class Forecasts:
    """Row j is made at the close `dates[j]`. The last row is tomorrow's, and has no outcome yet."""

    market: Market
    dates: Dates
    target_dates: Dates
    base_rate: Floats  # the share of large losses in the fit window that ends on each day
    logistic_p_loss: Floats | None  # the study's regression, refitted monthly; None if it never could be fitted
    models: dict[str, Forecast]
    logistic_failures: dict[Period, str] = field(default_factory=dict)  # why, and what was used in its place
    early: Forecast | None = None  # the headline before `dates`, if its model needs no fit

    def paired(self, numbers: Numbers) -> Scored:
        """Any values that have a row for each of `dates`, beside their outcomes."""
        return paired(self.market, self.dates, numbers)

    @cached_property
    def scored(self) -> dict[str, Scored]:
        return {name: self.paired(forecast.numbers) for name, forecast in self.models.items()}

    @property
    def headline_periods(self) -> list[Period]:
        return [*(self.early.periods if self.early else ()), *self.models["headline"].periods]

    @cached_property
    def headline_scored(self) -> Scored:
        """The headline on every day that it has, which may be more than the models share."""
        if self.early is None:
            return self.scored["headline"]
        numbers = {name: np.append(x, self.models["headline"].numbers[name]) for name, x in self.early.numbers.items()}
        return paired(self.market, self.market.dates[self.early.periods[0].start :], numbers)

    @cached_property
    def chances(self) -> Scored:
        """Every chance of a large loss: by the model's name, then "logistic" and "base_rate"."""
        chances = {name: forecast.numbers["p_loss"] for name, forecast in self.models.items()}
        logistic = {} if self.logistic_p_loss is None else {"logistic": self.logistic_p_loss}
        return self.paired(chances | logistic | {"base_rate": self.base_rate})
