"""Either network as a model of the walk-forward. It trains on the series' own fit window, with or without a panel."""

from collections.abc import Sequence

from riskbrief.analysis.arrays import Floats
from riskbrief.analysis.fits import Fitted, Period
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.market import Market
from riskbrief.analysis.network.curves import Curves
from riskbrief.analysis.network.ensemble import Design, trained
from riskbrief.analysis.network.rows import Rows, examples_of, rows_of


def rows_served(returns: Floats, period: Period) -> Rows:
    first = period.fit_window.start
    return rows_of(returns[first : period.stop])[period.start - first :]


def forecast_with(
    design: Design, market: Market, periods: Sequence[Period], *, seed: int, fitter: Fitter
) -> list[Fitted]:
    training = [examples_of(market.returns[period.fit_window])[0] for period in periods]
    ensembles = trained(design, training, seed=seed, fitter=fitter)
    return [
        Fitted(Curves.rearranged(ensemble.quantiles(rows_served(market.returns, period))))
        for ensemble, period in zip(ensembles, periods, strict=True)
    ]
