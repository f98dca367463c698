"""The headline model, run on nothing but the past of a stream of profit and loss."""

from collections.abc import Sequence

import numpy as np

from riskbrief.analysis.fits import loss_of
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.market import Market
from riskbrief.analysis.measures import Measure
from riskbrief.analysis.scored import Scored, paired
from riskbrief.analysis.settings import Settings
from riskbrief.analysis.walk_forward import FEWEST_RETURNS, model_named, periods_of

# The model expects returns, so money is scaled to this standard deviation over the days before the first forecast.
USUAL_VOLATILITY = 0.01


def own_forecasts(pnl: Market, measures: Sequence[Measure], settings: Settings, fitter: Fitter) -> Scored | None:
    """Forecast each day after the first FEWEST_RETURNS, in the units of `pnl`. None if those days never moved."""
    unit = pnl.returns[:FEWEST_RETURNS].std() / USUAL_VOLATILITY
    if not unit > 0:
        return None
    headline = model_named(settings.forecast.model)
    periods = periods_of(pnl.dates, headline.REFIT, first=FEWEST_RETURNS - 1)
    fits = headline.forecast(Market(pnl.dates, pnl.returns / unit), periods, seed=settings.study.seed, fitter=fitter)
    numbers = {each.name: unit * np.concatenate([loss_of(fit.distribution, each) for fit in fits]) for each in measures}
    return paired(pnl, pnl.dates[FEWEST_RETURNS - 1 :], numbers)
