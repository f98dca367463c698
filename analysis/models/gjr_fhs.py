"""Filtered historical simulation: GJR volatility, with the fit window's own standardised returns as the tail."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from riskbrief.analysis.fits import Fitted, Period
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.market import Market
from riskbrief.analysis.models.garch_t import with_t_errors
from riskbrief.analysis.models.protocol import Refit
from riskbrief.analysis.volatility.distributions import Empirical, Scaled
from riskbrief.analysis.volatility.garch import Filtered, filtered

LABEL = "GJR-FHS"
DESCRIPTION = (
    "Filtered historical simulation: GJR-t’s volatility, with the fit window’s own standardised returns in place of "
    "the Student t."
)
REFIT: Refit = "month"


def forecast(market: Market, periods: Sequence[Period], *, seed: int, fitter: Fitter) -> list[Fitted]:
    return [_fitted(run) for run in filtered(market, periods, fitter, asymmetric=True)]


def _fitted(run: Filtered) -> Fitted:
    sample = Empirical(np.sort(run.residuals))
    if sample.has_tail():
        return Fitted(Scaled(sample, run.ahead, run.garch.mu), run.garch.parameters, run.garch.failure)
    failure = "the worst standardised returns were all equal, which leaves no tail; Student t errors were used"
    return replace(with_t_errors(run), failure="; ".join(filter(None, [run.garch.failure, failure])))
