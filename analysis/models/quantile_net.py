"""The pooled quantile network. Nothing is fitted to the series: a period only sets how far back it is read."""

from collections.abc import Sequence

import numpy as np

from riskbrief.analysis.fits import Fitted, Period
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.market import Market
from riskbrief.analysis.models.protocol import Refit
from riskbrief.analysis.pooled.history import History
from riskbrief.analysis.pooled.predict import Questions, over_periods
from riskbrief.analysis.volatility.curves import Curves

LABEL = "Quantile network"
DESCRIPTION = (
    "A small neural network, trained once on many markets before 2016, long and short. It reads running means of the "
    "returns, and the days’ ranges and implied volatility where there are any."
)
REFIT: Refit = "month"


def questions(market: Market, periods: Sequence[Period]) -> Questions:
    return over_periods(History(market.returns, market.ranges, market.implied), periods)


def forecast(market: Market, periods: Sequence[Period], *, seed: int, fitter: Fitter) -> list[Fitted]:
    asked = questions(market, periods)
    ends = np.cumsum([period.stop - period.start for period in periods])[:-1]
    by_period = (np.split(each, ends) for each in (asked.curves().values, asked.implied_weight, asked.implied_known))
    return [
        Fitted(Curves(curves, curves), {"implied_weight": weight[known][0]} if known.any() else {}, uses_implied=known)
        for curves, weight, known in zip(*by_period, strict=True)
    ]
