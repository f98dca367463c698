"""The published recipe for a network of quantiles. Where its quantiles cross, they are sorted."""

from collections.abc import Sequence

from riskbrief.analysis.arrays import Floats
from riskbrief.analysis.fits import Fitted, Period
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.market import Market
from riskbrief.analysis.models.protocol import Refit
from riskbrief.analysis.network import recipe
from riskbrief.analysis.network.fitting import trained
from riskbrief.analysis.network.rows import examples_of, lags_of
from riskbrief.analysis.volatility.curves import Curves

LABEL = recipe.LABEL
DESCRIPTION = (
    "A neural network that learns the quantiles of the returns that followed ten clusters of five-day patterns."
)
REFIT: Refit = "year"


def forecast(market: Market, periods: Sequence[Period], *, seed: int, fitter: Fitter) -> list[Fitted]:
    training = [examples_of(market.returns[period.fit_window])[0] for period in periods]
    fits = trained(training, seed=seed, fitter=fitter)
    return [
        Fitted(Curves.rearranged(recipe.quantiles(fit, lags_served(market.returns, period))))
        for fit, period in zip(fits, periods, strict=True)
    ]


def lags_served(returns: Floats, period: Period) -> Floats:
    first = period.fit_window.start
    return lags_of(returns[first : period.stop])[period.start - first :]
