"""GARCH(1,1) with a constant mean and Student t errors: the benchmark."""

from collections.abc import Sequence

from riskbrief.analysis.fits import Fitted, Period
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.market import Market
from riskbrief.analysis.models.protocol import Refit
from riskbrief.analysis.volatility.distributions import Scaled, StudentT
from riskbrief.analysis.volatility.garch import Filtered, filtered

LABEL = "GARCH-t"
DESCRIPTION = (
    "GARCH(1,1) with Student t errors: tomorrow’s variance is a constant plus shares of today’s variance and today’s "
    "squared move. It is the benchmark."
)
REFIT: Refit = "month"


def forecast(market: Market, periods: Sequence[Period], *, seed: int, fitter: Fitter) -> list[Fitted]:
    return [with_t_errors(run) for run in filtered(market, periods, fitter, asymmetric=False)]


def with_t_errors(run: Filtered) -> Fitted:
    garch = run.garch
    return Fitted(Scaled(StudentT(garch.nu), run.ahead, garch.mu), garch.parameters, garch.failure)
