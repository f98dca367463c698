"""What the chapters of a validation are given."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from riskbrief.analysis.backtests.traffic_light import FEWEST_TESTED_DAYS
from riskbrief.analysis.context import Context
from riskbrief.analysis.errors import InputError
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.inputs import Inputs
from riskbrief.analysis.market import Market, as_dates
from riskbrief.analysis.measures import Measure, in_order, leading_var, measure_named
from riskbrief.analysis.outside_inputs import OutsideModel
from riskbrief.analysis.scored import Scored, paired

OWN = "(riskbrief)"  # no model of a file has this name, because brackets around a name are dropped


def measures_of(names: Iterable[str]) -> list[Measure]:
    return in_order(map(measure_named, names))


class OutsideContext(Context):
    def __init__(self, inputs: Inputs, fitter: Fitter | None = None) -> None:
        super().__init__(inputs, fitter)
        assert inputs.outside is not None
        self.kind = "backtest"
        self.outside = inputs.outside
        self.model = next(iter(self.outside.models))  # the one on page one
        self.var = leading_var(measures_of(self.outside.models[self.model].numbers))

    @property
    def labels(self) -> dict[str, str]:
        return {name: name for name in self.outside.models} | {OWN: "riskbrief’s own"}

    @cached_property
    def listed(self) -> Market:
        """Every day of the table, with NaN for a missing profit. A VaR for such a day must not pass to the next."""
        return Market(as_dates(self.outside.pnl.dates), np.array(self.outside.pnl.values, dtype=float))

    @cached_property
    def market(self) -> Market:
        known = ~np.isnan(self.listed.returns)
        return Market(self.listed.dates[known], self.listed.returns[known])

    def _scored(self, model: OutsideModel) -> Scored:
        made_on = as_dates(model.dates) - np.timedelta64(int(self.outside.timing == "for"), "D")
        scored = paired(self.listed, made_on, {name: np.array(values) for name, values in model.numbers.items()})
        return scored.rows(~np.isnan(scored.realized))

    @cached_property
    def scored(self) -> dict[str, Scored]:
        """Each model on the days that have both its forecast and a profit or loss, if they are enough to test."""
        found = {name: self._scored(model) for name, model in self.outside.models.items()}
        if (days := len(found[self.model])) < FEWEST_TESTED_DAYS:
            raise InputError(
                f"only {days} days have both a profit or loss and a VaR of {self.model!r}, "
                f"and a backtest needs {FEWEST_TESTED_DAYS}"
            )
        return {name: each for name, each in found.items() if len(each) >= FEWEST_TESTED_DAYS}

    @cached_property
    def record(self) -> Scored:
        return self.scored[self.model]
