"""What a forecasting model is: one module with LABEL, DESCRIPTION, REFIT and `forecast`."""

from collections.abc import Sequence
from typing import Literal, Protocol

from riskbrief.analysis.fits import Fitted, Period
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.market import Market

Refit = Literal["month", "year"]


class Model(Protocol):
    LABEL: str
    DESCRIPTION: str  # for the appendix on method
    REFIT: Refit

    def forecast(self, market: Market, periods: Sequence[Period], *, seed: int, fitter: Fitter) -> list[Fitted]:
        """One result per period. Day i may use `market` from the fit window's start up to index i, and nothing else."""
