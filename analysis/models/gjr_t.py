"""GJR-GARCH(1,1) with a constant mean and Student t errors: a fall may raise volatility more than a rise."""

from collections.abc import Sequence

from riskbrief.analysis.fits import Fitted, Period
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.market import Market
from riskbrief.analysis.models.garch_t import with_t_errors
from riskbrief.analysis.models.protocol import Refit
from riskbrief.analysis.volatility.garch import filtered

LABEL = "GJR-t"
DESCRIPTION = (
    "GARCH-t with the term of Glosten, Jagannathan and Runkle, by which a fall may raise the variance more than a "
    "rise does."
)
REFIT: Refit = "month"


def forecast(market: Market, periods: Sequence[Period], *, seed: int, fitter: Fitter) -> list[Fitted]:
    return [with_t_errors(run) for run in filtered(market, periods, fitter, asymmetric=True)]
