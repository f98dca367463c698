"""Filtered historical simulation: GJR volatility, with the fit window's own standardised returns as the tail."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from analysis.market import Market
from analysis.models.garch_t import with_t_errors
from analysis.models.protocol import Fitted, Period, Refit
from analysis.volatility.distributions import Empirical, Scaled
from analysis.volatility.garch import Filtered, filtered
from analysis.workshop import Workshop

LABEL = "GJR-FHS"
DESCRIPTION = (
    "Filtered historical simulation: GJR-t’s volatility, with the fit window’s own standardised returns in place of "
    "the Student t."
)
REFIT: Refit = "month"


def forecast(market: Market, periods: Sequence[Period], *, seed: int, workshop: Workshop) -> list[Fitted]:
    return [_fitted(run) for run in filtered(market, periods, workshop, asymmetric=True)]


def _fitted(run: Filtered) -> Fitted:
    sample = Empirical(np.sort(run.residuals))
    if sample.has_tail():
        return Fitted(Scaled(sample, run.ahead, run.garch.mu), run.garch.parameters, run.garch.failure)
    failure = "the worst standardised returns were all equal, which leaves no tail; Student t errors were used"
    return replace(with_t_errors(run), failure="; ".join(filter(None, [run.garch.failure, failure])))
