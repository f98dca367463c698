"""GJR-GARCH(1,1) with a constant mean and Student t errors: a fall may raise volatility more than a rise."""

from collections.abc import Sequence

from analysis.market import Market
from analysis.models.garch_t import with_t_errors
from analysis.models.protocol import Fitted, Period, Refit
from analysis.volatility.garch import filtered
from analysis.workshop import Workshop

LABEL = "GJR-t"
DESCRIPTION = (
    "GARCH-t with the term of Glosten, Jagannathan and Runkle, by which a fall may raise the variance more than a "
    "rise does."
)
REFIT: Refit = "month"


def forecast(market: Market, periods: Sequence[Period], *, seed: int, workshop: Workshop) -> list[Fitted]:
    return [with_t_errors(run) for run in filtered(market, periods, workshop, asymmetric=True)]
