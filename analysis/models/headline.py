"""The model on page one. Provisional: GJR volatility with an empirical tail, from closes alone."""

from collections.abc import Sequence

import numpy as np

from analysis.arrays import Flags
from analysis.market import Market
from analysis.models import gjr_fhs
from analysis.models.protocol import Fitted, Period, Refit
from analysis.volatility.distributions import Empirical
from analysis.volatility.garch import filtered
from analysis.workshop import Workshop

LABEL = "Headline"
REFIT: Refit = "month"


def forecast(market: Market, periods: Sequence[Period], *, seed: int, workshop: Workshop) -> list[Fitted]:
    return gjr_fhs.forecast(market, periods, seed=seed, workshop=workshop)


def uses_implied(market: Market, period: Period) -> Flags:
    """For each day of the period, whether its forecast draws on implied volatility."""
    return np.zeros(period.stop - period.start, dtype=bool)


def ten_day(market: Market, period: Period, *, seed: int, workshop: Workshop) -> tuple[float, float]:
    """VaR at 99% and ES at 97.5% of the log return over the ten days after the period's last close."""
    (run,) = filtered(market, [period], workshop, asymmetric=True)
    garch, variance, total = run.garch, run.ahead[-1] ** 2, np.zeros(20_000)
    for shocks in np.random.default_rng(seed).choice(run.residuals, (10, len(total))):
        errors = np.sqrt(variance) * shocks
        total += garch.mu + errors
        variance = garch.omega + (garch.alpha + garch.gamma * (errors < 0)) * errors**2 + garch.beta * variance
    sample = Empirical(np.sort(total))
    return -float(sample.quantiles(np.array([0.01]))[0]), -float(sample.tail_mean(0.025))
