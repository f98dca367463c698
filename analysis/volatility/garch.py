"""GARCH(1,1) and GJR-GARCH(1,1) with a constant mean and Student t errors, by maximum likelihood.

The starting variance and the bounds are those of the arch package, which the tests compare it with.
"""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import partial

import numpy as np

from riskbrief.analysis.arrays import Arrays, Floats
from riskbrief.analysis.fits import Period
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.market import Market
from riskbrief.analysis.volatility.filters import LEAST_VOLATILITY, backcast
from riskbrief.analysis.volatility.likelihood import MU, TAIL, loss, variances
from riskbrief.analysis.volatility.newton import Constraints, minimise

_IN_ITS_PLACE = "standard parameters were used (persistence 0.98, 6 degrees of freedom, the window's variance)"
FAILURES = (
    None,
    f"the price did not move; {_IN_ITS_PLACE}",
    f"the likelihood search did not settle; {_IN_ITS_PLACE}",
    f"unchanged closes drove the fitted volatility to zero; {_IN_ITS_PLACE}",
)
_FITTED, _FLAT, _UNSETTLED, _COLLAPSED = range(4)
_LEAST_RELATIVE_VARIANCE = 1e-4  # a volatility of a hundredth of the window's

# On (mu, omega, alpha, gamma, beta, 1/nu), for returns scaled to unit variance. The last number is the bound.
_LIMITS = np.array(
    [
        [0, 1, 0, 0, 0, 0, 1e-8],
        [0, 0, 1, 0, 0, 0, 0],
        [0, 0, 0, 0, 1, 0, 0],
        [0, 0, -1, -0.5, -1, 0, -1],  # persistence is at most one
        [0, 0, 0, 0, 0, 1, 1 / 500],
        [0, 0, 0, 0, 0, -1, -1 / 2.05],
    ]
)
_GJR = np.vstack([[0, 0, 1, 1, 0, 0, 0], _LIMITS])  # a fall never lowers the variance
_GARCH = np.vstack([[0, 0, 0, 1, 0, 0, 0], _LIMITS])  # gamma is zero
_CONSTRAINTS = {True: Constraints(_GJR[:, :6], _GJR[:, 6]), False: Constraints(_GARCH[:, :6], _GARCH[:, 6], 1)}

# (Reaction to news, persistence). The first also stands in for a failed fit.
_STARTS = ((0.08, 0.98), (0.03, 0.995), (0.15, 0.95), (0.1, 0.7))
# Where clustering adds little log-likelihood to a constant variance, there are often several peaks, far apart.
_WEAK_CLUSTERING = 20.0
_FURTHER_STARTS = ((0.01, 0.999), (0.08, 0.98), (0.15, 0.3))


@dataclass(frozen=True)
class Garch:
    """Tomorrow's variance is omega + (alpha + gamma [e < 0]) e^2 + beta times today's, where e = return - mu."""

    mu: float
    omega: float
    alpha: float
    gamma: float
    beta: float
    nu: float
    initial: float  # the variance before the first day of the fit window
    failure: str | None = None

    @classmethod
    def of(cls, fit: Arrays) -> "Garch":
        """From the result of `fit_garch`."""
        mu, omega, alpha, gamma, beta, nu, initial = fit["parameters"].tolist()
        return cls(mu, omega, alpha, gamma, beta, nu, initial, FAILURES[fit["failure"].item()])

    @property
    def parameters(self) -> dict[str, float]:
        named = dict(zip(("mu", "omega", "alpha", "gamma", "beta", "nu"), astuple(self), strict=False))
        return named | {"persistence": self.alpha + self.gamma / 2 + self.beta}

    def volatility(self, returns: Floats) -> Floats:
        """For returns that begin with the fit window: [i] is the forecast of returns[i], and [-1] is tomorrow's."""
        variance = variances(returns - self.mu, self.omega, self.alpha, self.gamma, self.beta, self.initial)
        return np.maximum(np.sqrt(variance), LEAST_VOLATILITY)


def _start(reaction: float, persistence: float, asymmetric: bool) -> Floats:
    gamma = reaction if asymmetric else 0
    return np.array([0, 1 - persistence, reaction - gamma / 2, gamma, persistence - reaction, 1 / 6])


def _peak(returns: Floats, initial: float, asymmetric: bool) -> Floats | None:
    """The most likely point for returns of zero mean and unit variance, if a search settles."""
    objective, constraints = partial(loss, returns, initial), _CONSTRAINTS[asymmetric]

    def value(point: Floats) -> float:
        return objective(point)[0]

    first = minimise(objective, min((_start(*start, asymmetric) for start in _STARTS), key=value), constraints)
    if first is not None and value(_without_clustering(first, returns, initial)) > value(first) + _WEAK_CLUSTERING:
        return first
    further = [minimise(objective, _start(*start, asymmetric), constraints) for start in _FURTHER_STARTS]
    return min((point for point in (first, *further) if point is not None), key=value, default=None)


def _variances(point: Floats, returns: Floats, initial: float) -> Floats:
    mu, omega, alpha, gamma, beta, _ = point
    return variances(returns - mu, omega, alpha, gamma, beta, initial)


def _without_clustering(point: Floats, returns: Floats, initial: float) -> Floats:
    return np.array([point[MU], _variances(point, returns, initial).mean(), 0, 0, 0, point[TAIL]])


def _search(returns: Floats, initial: float, asymmetric: bool) -> tuple[Floats, int]:
    """The point to forecast with, and how the search ended."""
    point = _peak(returns, initial, asymmetric)
    if point is None or _variances(point, returns, initial).min() < _LEAST_RELATIVE_VARIANCE:
        return _start(*_STARTS[0], asymmetric), _UNSETTLED if point is None else _COLLAPSED
    return np.where(np.abs(point) < 1e-12, 0, point), _FITTED  # on a bound, but for rounding


def fit_garch(returns: Floats, asymmetric: bool) -> Arrays:
    """A job for the fitter. Fitting on standardised returns makes the result the same in any units."""
    mean, scale = returns.mean(), max(returns.std(), LEAST_VOLATILITY)
    standard = (returns - mean) / scale
    initial = backcast(standard**2)
    if scale > LEAST_VOLATILITY:
        point, failure = _search(standard, initial, asymmetric)
    else:
        point, failure = _start(*_STARTS[0], asymmetric), _FLAT
    mu, omega, alpha, gamma, beta, tail = point
    parameters = [mean + scale * mu, scale**2 * omega, alpha, gamma, beta, 1 / tail, scale**2 * initial]
    return {"parameters": np.array(parameters), "failure": np.array([failure])}


@dataclass(frozen=True)
class Filtered:
    """One period's fit, run from the start of its fit window to the period's last close."""

    garch: Garch
    volatility: Floats  # [i] is the forecast of the i-th return from the window's start; the last is tomorrow's
    residuals: Floats  # the fit window's returns less mu, over their volatility
    ahead: Floats  # the next day's volatility, at each close of the period


def filtered(market: Market, periods: Sequence[Period], fitter: Fitter, *, asymmetric: bool) -> list[Filtered]:
    """GJR-GARCH (asymmetric) or GARCH, fitted and run for each period."""
    jobs = [(market.returns[period.fit_window], asymmetric) for period in periods]
    fits = fitter.fit(fit_garch, jobs, label="GJR-GARCH" if asymmetric else "GARCH")
    return [_run(Garch.of(fit), market.returns, period) for fit, period in zip(fits, periods, strict=True)]


def _run(garch: Garch, returns: Floats, period: Period) -> Filtered:
    window = returns[period.fit_window]
    volatility = garch.volatility(returns[period.fit_window.start : period.stop])
    residuals = (window - garch.mu) / volatility[: len(window)]
    ahead = volatility[period.start - period.stop :].copy()  # it outlives the rest, which a view would keep in memory
    return Filtered(garch, volatility, residuals, ahead)
