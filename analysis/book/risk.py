"""The forecast for any set of positions at any close: hold their values fixed, and forecast their own history."""

from collections.abc import Callable
from dataclasses import dataclass

from riskbrief.analysis.arrays import Dates, Floats
from riskbrief.analysis.book.history import History
from riskbrief.analysis.book.scale import Scale, scale_of
from riskbrief.analysis.book.valuation import Positions

# Given dates and their returns, it forecasts losses after the last of them, as returns, by the name of the measure.
Forecaster = Callable[[Dates, Floats], dict[str, float]]


@dataclass(frozen=True)
class Stream:
    """What fixed positions would have made on each of some days."""

    dates: Dates
    pnl: Floats  # money
    scale: Scale

    @property
    def returns(self) -> Floats:
        return self.scale.returns(self.pnl)

    def risk(self, forecaster: Forecaster) -> dict[str, float]:
        """Return each of the forecaster's measures in money."""
        return {name: float(self.scale.money(loss)) for name, loss in forecaster(self.dates, self.returns).items()}


def stream_of(history: History, positions: Positions, days: slice) -> Stream:
    pnl = history.pnl(positions, days)
    return Stream(history.observed.dates[days], pnl, scale_of(positions, pnl))
