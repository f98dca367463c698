"""Run every model over the same days, refitting on calendar dates."""

from collections.abc import Sequence
from datetime import date
from functools import cache
from importlib import import_module
from itertools import pairwise
from typing import cast

import numpy as np

from riskbrief.analysis.arrays import Dates, Floats
from riskbrief.analysis.errors import InputError
from riskbrief.analysis.fits import FIT_DAYS, Period, loss_of
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.forecast import Forecast, Forecasts
from riskbrief.analysis.market import Market
from riskbrief.analysis.measures import ONE_DAY
from riskbrief.analysis.models import MODELS, logistic
from riskbrief.analysis.models.protocol import Model, Refit
from riskbrief.analysis.pooled.predict import FIRST_DAY
from riskbrief.analysis.settings import POOLED_NETWORK, StudySettings
from riskbrief.analysis.trailing import trailing_sum

FEWEST_RETURNS = 300


def model_named(name: str) -> Model:
    return cast(Model, import_module(f"riskbrief.analysis.models.{name}"))


def first_forecast_day(returns: int) -> int:
    """The first day with a full fit window. A shorter history gets yesterday's and today's forecasts only."""
    if returns < FEWEST_RETURNS:
        raise InputError(f"too little history: {returns + 1} closes, and a report needs {FEWEST_RETURNS + 1}")
    return min(FIT_DAYS - 1, returns - 2)


def periods_of(dates: Dates, refit: Refit, first: int | None = None) -> list[Period]:
    first = first or first_forecast_day(len(dates))
    unit = dates[first:].astype("datetime64[M]" if refit == "month" else "datetime64[Y]")
    starts = [first, *(first + 1 + np.flatnonzero(unit[1:] != unit[:-1])).tolist(), len(dates)]
    return [Period(start, start, stop) for start, stop in pairwise(starts)]


def run_model(
    model: Model, market: Market, periods: Sequence[Period], study: StudySettings, fitter: Fitter
) -> Forecast:
    fits = model.forecast(market, periods, seed=study.seed, fitter=fitter)
    numbers = {each.name: np.concatenate([loss_of(fit.distribution, each) for fit in fits]) for each in ONE_DAY}
    numbers["p_loss"] = np.concatenate([fit.distribution.probability_below(study.loss_threshold) for fit in fits])
    return Forecast(numbers, list(periods), fits)


def trailing_base_rate(returns: Floats, threshold: float) -> Floats:
    """For each day, the share of large losses among the last FIT_DAYS returns."""
    return np.asarray(trailing_sum(returns < threshold, FIT_DAYS) / trailing_sum(np.ones(len(returns)), FIT_DAYS))


def walk_forward(
    market: Market,
    target_date: date,
    study: StudySettings,
    fitter: Fitter,
    names: Sequence[str] = MODELS,
    *,
    page_one: str = POOLED_NETWORK,
) -> Forecasts:
    """Run the named models. `headline` is the model `page_one`, whether or not that is named too."""
    first = first_forecast_day(len(market.returns))
    base_rate = trailing_base_rate(market.returns, study.loss_threshold)
    months = periods_of(market.dates, logistic.REFIT)
    logistic_p_loss, logistic_failures = logistic.p_loss(market, months, study.loss_threshold, base_rate, fitter)

    @cache
    def run(name: str, refit: Refit) -> Forecast:
        return run_model(model_named(name), market, periods_of(market.dates, refit), study, fitter)

    early = None
    if page_one == POOLED_NETWORK:
        early = run_model(model_named(page_one), market, [Period(FIRST_DAY, FIRST_DAY, first)], study, fitter)
    return Forecasts(
        market=market,
        dates=market.dates[first:],
        target_dates=np.append(market.dates[first + 1 :], np.datetime64(target_date)),
        base_rate=base_rate[first:],
        logistic_p_loss=logistic_p_loss,
        logistic_failures=logistic_failures,
        models={name: run(page_one if name == "headline" else name, model_named(name).REFIT) for name in names},
        early=early,
    )
