"""A blended scale (see `volatility.blend`) times a Student t, with a zero mean.

The tail's degrees of freedom are fixed. Its width is learned from the fit window and shrunk towards a prior.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from riskbrief.analysis.arrays import Flags, Floats
from riskbrief.analysis.fits import FIT_DAYS, Distribution, Fitted, Period
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.market import Market
from riskbrief.analysis.models.protocol import Refit
from riskbrief.analysis.volatility.blend import from_closes, running_means, with_implied
from riskbrief.analysis.volatility.distributions import Either, Empirical, Scaled, Shape, StudentT
from riskbrief.analysis.volatility.garch import Filtered, filtered

LABEL = "Blend-t"
DESCRIPTION = (
    "A blend of GJR-t’s volatility, running means of recent moves and falls, and implied volatility on days that have"
    " one, times a fat-tailed Student t. It was page one’s model in release 0.1."
)
REFIT: Refit = "month"
# The fit window must hold this many implied values before their scale is trusted.
FEWEST_IMPLIED = 60


def _wing(shape: Shape) -> float:
    """The mean between the 1% and 5% quantiles: where VaR is read, and out of reach of a single crash."""
    return float(0.05 * shape.tail_mean(0.05) - 0.01 * shape.tail_mean(0.01)) / 0.04


@dataclass(frozen=True)
class Tail:
    shape: StudentT
    prior_width: float  # counts as much as a full fit window

    @cached_property
    def _unit_wing(self) -> float:
        return _wing(self.shape)

    def width(self, residuals: Floats) -> float:
        """The standard deviation of a return over its scale, as judged from the losses among the residuals."""
        observed = _wing(Empirical(np.sort(residuals))) / self._unit_wing
        observed = min(max(observed, self.prior_width / 2), self.prior_width * 2)  # for prices that barely trade
        return (len(residuals) * observed + FIT_DAYS * self.prior_width) / (len(residuals) + FIT_DAYS)


CLOSES_TAIL = Tail(StudentT(6), 1.31)
IMPLIED_TAIL = Tail(StudentT(7), 1.35)


def forecast(market: Market, periods: Sequence[Period], *, seed: int, fitter: Fitter) -> list[Fitted]:
    runs = filtered(market, periods, fitter, asymmetric=True)
    return [_fitted(market, period, run) for period, run in zip(periods, runs, strict=True)]


def uses_implied(market: Market, period: Period) -> Flags:
    """For each close of the period: it has an implied value, and the fit window had enough to learn their scale."""
    if market.implied is None or np.count_nonzero(market.implied[period.fit_window] > 0) < FEWEST_IMPLIED:
        return np.zeros(period.stop - period.start, dtype=bool)
    return market.implied[period.days] > 0


def _fitted(market: Market, period: Period, run: Filtered) -> Fitted:
    history, days = slice(period.fit_window.start, period.stop), slice(period.start - period.stop, None)
    window = market.returns[period.fit_window]
    scale = from_closes(run.volatility, running_means(market.returns[history]))
    parameters = {"width": CLOSES_TAIL.width(window / scale[: len(window)])}
    distribution: Distribution = Scaled(CLOSES_TAIL.shape, parameters["width"] * scale[days])

    chosen = uses_implied(market, period)
    if market.implied is not None and chosen.any():
        # Today's scale is moved by as much as yesterday's implied volatility moved yesterday's.
        implied = np.where(market.implied[history] > 0, market.implied[history], np.nan)
        day_before = with_implied(scale[:-1], implied, len(window))
        residuals = window / day_before[: len(window)]
        parameters["implied_width"] = IMPLIED_TAIL.width(residuals[~np.isnan(residuals)])
        informed = Scaled(IMPLIED_TAIL.shape, parameters["implied_width"] * (scale[1:] * day_before / scale[:-1])[days])
        distribution = informed if chosen.all() else Either(chosen, informed, distribution)
    return Fitted(distribution, parameters, run.garch.failure, chosen)
