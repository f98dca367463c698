"""The headline at 1, 5, 10 and 20 days, beside two baselines, on every day that has a forecast."""

from dataclasses import dataclass

import numpy as np

from riskbrief.analysis.arrays import Dates, Floats
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.forecast import Forecasts
from riskbrief.analysis.market import Market
from riskbrief.analysis.measures import HORIZONS, ONE_DAY, Measure
from riskbrief.analysis.scored import Numbers, Scored, paired
from riskbrief.analysis.settings import Settings
from riskbrief.analysis.tomorrow import headline_losses
from riskbrief.analysis.volatility.paths import path_losses

_MEASURES = [each._replace(days=days) for days in HORIZONS for each in ONE_DAY]


@dataclass(frozen=True)
class Ahead:
    """One model at one horizon. VaR and ES are log returns over all its days, under the one-day measures' names."""

    dates: Dates  # the closes at which the forecasts were made
    numbers: Numbers
    scored: Scored  # the first of them, whose last day has closed


def horizon_forecasts(forecasts: Forecasts, settings: Settings, fitter: Fitter) -> dict[tuple[int, str], Ahead]:
    """By horizon and model. `sqrt_time` is the benchmark GARCH-t times the square root of the days."""
    market, garch = forecasts.market, forecasts.models["garch_t"]
    losses = {
        "headline": headline_losses(market, forecasts.headline_periods, _MEASURES, settings, fitter),
        "sqrt_time": {each: np.sqrt(each.days) * garch.numbers[each.name] for each in _MEASURES},
        "gjr_paths": path_losses(market, garch.periods, _MEASURES, seed=settings.study.seed, fitter=fitter),
    }
    return {(days, model): _ahead(market, own, days) for days in HORIZONS for model, own in losses.items()}


def _ahead(market: Market, losses: dict[Measure, Floats], days: int) -> Ahead:
    numbers = {each.name: values for each, values in losses.items() if each.days == days}
    dates = market.dates[-len(numbers[ONE_DAY[0].name]) :]
    return Ahead(dates, numbers, paired(market, dates, numbers, days))
