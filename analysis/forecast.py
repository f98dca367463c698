"""What the walk-forward gives: every model's forecasts on the same days."""

from dataclasses import dataclass, field

import numpy as np

from riskbrief.analysis.arrays import Dates, Floats
from riskbrief.analysis.models.protocol import Fitted, Period

# The tail level behind each VaR column.
VAR_LEVELS = {"var_99": 0.01, "var_975": 0.025, "var_95": 0.05}
ES_LEVEL = 0.025
LAST_DIGIT = 0.0001  # of a VaR as page one prints it


@dataclass(frozen=True)
class Forecast:
    """One model. VaR and ES are positive for losses."""

    var: dict[str, Floats]  # by the names of VAR_LEVELS
    es_975: Floats
    p_loss: Floats
    periods: list[Period]
    fits: list[Fitted]

    def quantiles(self, levels: Floats) -> Floats:
        """Any other quantiles of the next return: one row per day, one column per level."""
        return np.concatenate([fit.distribution.quantiles(levels) for fit in self.fits])


@dataclass(frozen=True)
class Forecasts:
    """Row j is made at the close `first + j` of the market. The last row is tomorrow's, and has no outcome yet."""

    first: int
    dates: Dates
    target_dates: Dates
    realized: Floats  # one shorter than the rest: these are the scored days
    base_rate: Floats  # the share of large losses in the fit window that ends on each day
    logistic_p_loss: Floats | None  # the study's regression, refitted monthly; None if it never could be fitted
    models: dict[str, Forecast]
    logistic_failures: dict[Period, str] = field(default_factory=dict)  # why, and what was used in its place
