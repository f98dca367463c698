"""Contexts with invented forecasts of known quality, so that chapters can be tested without fitting a model."""

from dataclasses import replace

import numpy as np
from scipy import stats

from riskbrief.analysis.context import Context
from riskbrief.analysis.forecast import Forecast, Forecasts
from riskbrief.analysis.inputs import Issued, Prices
from riskbrief.analysis.measures import VARS
from riskbrief.analysis.models import MODELS
from riskbrief.analysis.walk_forward import trailing_base_rate
from tests.support.markets import inputs_of, weekdays

UNSCORED = 20  # returns before the first forecast's target


def normal_forecast(volatility, threshold=-0.01):
    var = {each.name: -stats.norm.ppf(each.level) * volatility for each in VARS}
    return Forecast(var | {"es_975": 2.337803 * volatility, "p_loss": stats.norm.cdf(threshold / volatility)}, [], [])


def scored_context(days=600, *, realized=None, scales=None, logistic=True, seed=3, **fields):
    """Normal returns whose volatility swings. Each model knows it, times its scale; the headline's scale is 1."""
    days = days if realized is None else len(realized)
    volatility = 0.01 * np.exp(0.5 * np.sin(np.arange(UNSCORED + days + 1) / 40))
    returns = volatility[:-1] * np.random.default_rng(seed).standard_normal(UNSCORED + days)
    if realized is not None:
        returns[UNSCORED:] = realized
    closes = 100 * np.exp(np.r_[0, np.cumsum(returns)])
    context = Context(inputs_of(Prices(weekdays(len(closes)), tuple(closes.tolist())), **fields))
    market, first = context.market, UNSCORED - 1
    scales = {name: 1 + 0.02 * index for index, name in enumerate(MODELS)} | (scales or {})
    context.forecasts = Forecasts(
        market=market,
        dates=market.dates[first:],
        target_dates=np.append(market.dates[UNSCORED:], np.datetime64(context.inputs.target_date)),
        base_rate=trailing_base_rate(market.returns, -0.01)[first:],
        logistic_p_loss=np.full(days + 1, 0.15) if logistic else None,
        models={name: normal_forecast(scale * volatility[UNSCORED:]) for name, scale in scales.items()},
    )
    return context


def with_losses(days, on, loss=-0.08):
    """Small gains, but for a loss beyond every VaR on the given days."""
    realized = np.full(days, 0.001)
    realized[list(on)] = loss
    return realized


def with_model(context, name, forecast):
    context.forecasts = replace(context.forecasts, models=context.forecasts.models | {name: forecast})
    return context


def issued_on(context, rows, scale=1.0):
    """What editions would have printed at those rows of the forecasts."""
    forecasts, headline = context.forecasts, context.forecasts.models["headline"]
    return tuple(
        Issued(
            forecasts.dates[row].item(),
            forecasts.target_dates[row].item(),
            **{
                name: float(values[row]) * (1 if name == "p_loss" else scale)
                for name, values in headline.numbers.items()
            },
            loss_threshold=context.study.loss_threshold,
        )
        for row in rows
    )
