"""The model of page one, as a function of one stream of returns."""

from dataclasses import dataclass

from riskbrief.analysis.arrays import Dates, Floats
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.market import Market
from riskbrief.analysis.measures import MEASURES
from riskbrief.analysis.models import headline
from riskbrief.analysis.settings import Settings
from riskbrief.analysis.tomorrow import headline_numbers, one_day_numbers
from riskbrief.analysis.walk_forward import periods_of


@dataclass(frozen=True)
class Headline:
    settings: Settings
    fitter: Fitter
    longer: bool = False  # whether to forecast beyond one day too

    def __call__(self, dates: Dates, returns: Floats) -> dict[str, float]:
        fit_at = periods_of(dates, headline.REFIT)[-1].fit_at
        forecast = headline_numbers if self.longer else one_day_numbers
        numbers = forecast(Market(dates, returns), len(dates) - 1, fit_at, self.settings, self.fitter)
        return {each.name: numbers[each.name] for each in MEASURES if each.name in numbers}
