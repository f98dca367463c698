"""The model of page one, as a function of one stream of returns."""

from collections.abc import Sequence
from dataclasses import dataclass

from riskbrief.analysis.arrays import Dates, Floats
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.market import Market
from riskbrief.analysis.measures import MEASURES, ONE_DAY, Measure
from riskbrief.analysis.settings import Settings
from riskbrief.analysis.tomorrow import last_losses


@dataclass(frozen=True)
class Headline:
    settings: Settings
    fitter: Fitter
    longer: bool = False  # whether a call forecasts beyond one day too

    def __call__(self, dates: Dates, returns: Floats) -> dict[str, float]:
        measures = MEASURES if self.longer else ONE_DAY
        return dict(zip((each.name for each in measures), self.losses(dates, returns, measures).tolist(), strict=True))

    def losses(self, dates: Dates, returns: Floats, measures: Sequence[Measure]) -> Floats:
        """Forecast each of the measures after the last of the dates, as a return."""
        return last_losses(Market(dates, returns), measures, self.settings, self.fitter)
