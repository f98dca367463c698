"""The headline numbers: what page one's model says at one close, for one day and for several."""

from collections.abc import Iterable, Sequence

import numpy as np

from riskbrief.analysis.arrays import Floats
from riskbrief.analysis.fits import Period, loss_of
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.market import Market
from riskbrief.analysis.measures import LONGER, Measure
from riskbrief.analysis.models import quantile_net
from riskbrief.analysis.settings import POOLED_NETWORK, Settings
from riskbrief.analysis.walk_forward import model_named, periods_of, run_model, trailing_base_rate


def headline_losses(
    market: Market, periods: Sequence[Period], measures: Iterable[Measure], settings: Settings, fitter: Fitter
) -> dict[Measure, Floats]:
    """Measures of any horizon, as log returns, at each close of the periods.

    The quantile network forecasts each horizon itself. Any other model is scaled by the square root of time.
    """
    by_days: dict[int, list[Measure]] = {}
    for measure in measures:
        by_days.setdefault(measure.days, []).append(measure)
    if settings.forecast.model == POOLED_NETWORK:
        asked = quantile_net.questions(market, periods)
        curves = {days: asked.curves(days) for days in by_days}
        return {each: loss_of(curves[days], each) for days, group in by_days.items() for each in group}
    fits = model_named(settings.forecast.model).forecast(market, periods, seed=settings.study.seed, fitter=fitter)
    return {
        each: np.sqrt(days) * np.concatenate([loss_of(fit.distribution, each) for fit in fits])
        for days, group in by_days.items()
        for each in group
    }


def last_losses(market: Market, measures: Sequence[Measure], settings: Settings, fitter: Fitter) -> Floats:
    """Each of the measures, as a log return, at the market's last close."""
    last = len(market.dates) - 1
    fit_at = periods_of(market.dates, model_named(settings.forecast.model).REFIT)[-1].fit_at
    found = headline_losses(market, [Period(fit_at, last, last + 1)], measures, settings, fitter)
    return np.concatenate([found[each] for each in measures])


def one_day_numbers(market: Market, day: int, fit_at: int, settings: Settings, fitter: Fitter) -> dict[str, float]:
    """The headline numbers that concern the next day."""
    study, model = settings.study, model_named(settings.forecast.model)
    forecast = run_model(model, market, [Period(fit_at, day, day + 1)], study, fitter)
    return forecast.latest | {"base_rate": float(trailing_base_rate(market.returns, study.loss_threshold)[day])}


def headline_numbers(market: Market, day: int, fit_at: int, settings: Settings, fitter: Fitter) -> dict[str, float]:
    """The forecast made at the close `day`, in the period that began at the close `fit_at`."""
    longer = headline_losses(market, [Period(fit_at, day, day + 1)], LONGER, settings, fitter)
    return one_day_numbers(market, day, fit_at, settings, fitter) | {x.name: float(longer[x][0]) for x in LONGER}
