"""Losses over several days, from simulated GJR-GARCH paths whose shocks are drawn from the fit window's residuals.

Simulating from every close would be slow. A path's variance is linear in the variance that it starts from, so each fit
is simulated from a few starting volatilities, and the squares of the losses are joined by straight lines.
"""

from collections.abc import Sequence

import numpy as np

from riskbrief.analysis.arrays import Arrays, Floats
from riskbrief.analysis.fits import Period, loss_of
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.market import Market
from riskbrief.analysis.measures import Measure
from riskbrief.analysis.volatility.distributions import Empirical, Scaled
from riskbrief.analysis.volatility.filters import LEAST_VOLATILITY
from riskbrief.analysis.volatility.garch import filtered

PATHS = 4000
_STARTS = np.array([0.1, 0.6, 1.5, 5])  # as multiples of the fit window's standard deviation


def simulate(
    parameters: tuple[float, ...], residuals: Floats, starts: Floats, measures: tuple[Measure, ...], seed: int
) -> Arrays:
    """A job for the fitter: each measure from each starting volatility, without the drift.

    `parameters` are omega, alpha, gamma and beta. The draws depend on the seed and not on the date.
    """
    omega, alpha, gamma, beta = parameters
    draws = np.random.default_rng(seed).random((max(each.days for each in measures), PATHS))
    variance, total, totals = np.tile(starts[:, None] ** 2, PATHS), np.zeros((len(starts), PATHS)), {}
    for day, shocks in enumerate(residuals[(draws * len(residuals)).astype(np.int64)], start=1):
        total += np.sqrt(variance) * shocks
        variance = omega + variance * (beta + alpha * shocks**2 + gamma * np.minimum(shocks, 0) ** 2)
        if any(each.days == day for each in measures):
            totals[day] = Scaled(Empirical(np.sort(total)), np.ones(len(starts)))
    return {"losses": np.array([loss_of(totals[each.days], each) for each in measures])}


def path_losses(
    market: Market, periods: Sequence[Period], measures: Sequence[Measure], *, seed: int, fitter: Fitter
) -> dict[Measure, Floats]:
    """Each measure, as a log return, at each close of the periods."""
    runs = filtered(market, periods, fitter, asymmetric=True)
    starts = [_STARTS * max(market.returns[period.fit_window].std(), LEAST_VOLATILITY) for period in periods]
    jobs = [
        ((run.garch.omega, run.garch.alpha, run.garch.gamma, run.garch.beta), run.residuals, own, tuple(measures), seed)
        for run, own in zip(runs, starts, strict=True)
    ]
    days, parts = np.array([[each.days] for each in measures]), []
    for run, own, fit in zip(runs, starts, fitter.fit(simulate, jobs, label="GJR paths"), strict=True):
        squares, left = fit["losses"] ** 2, np.searchsorted(own[1:-1], run.ahead)
        share = (run.ahead**2 - own[left] ** 2) / (own[left + 1] ** 2 - own[left] ** 2)
        between = squares[:, left] + share * (squares[:, left + 1] - squares[:, left])
        parts.append(np.sqrt(np.maximum(between, 0)) - days * run.garch.mu)
    return dict(zip(measures, np.hstack(parts), strict=True))
