"""Logistic regression by Newton's method: one fit, or many at once on reweighted copies of the same rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from riskbrief.analysis.arrays import Flags, Floats
from riskbrief.analysis.study.rows import Scale, scale_of

SMALLEST_STEP = 1e-10
MOST_STEPS = 50
FLAT = 1e-8  # curvature per row below which the likelihood has no peak
BATCH_CELLS = 50_000  # fits times rows: small enough for the processor's cache

SEPARATION = "the inputs separate the large losses from the other days"
COLLINEAR = "an input is constant or repeats the others"
NO_CONVERGENCE = f"Newton's method did not converge in {MOST_STEPS} steps"


class NoFitError(Exception):
    """The likelihood has no maximum, or none was found. The message says which."""


@dataclass(frozen=True)
class Logistic:
    scale: Scale
    coefficients: Floats  # the intercept, then one for each standard deviation of each input
    standard_errors: Floats  # from the inverse Hessian

    def probability(self, inputs: Floats) -> Floats:
        """For each row of unstandardised inputs."""
        return probabilities(self.coefficients, self.scale.standardise(inputs))


@dataclass(frozen=True)
class Fits:
    """One entry for each fit. A fit that failed has a reason, and NaN for its coefficients."""

    coefficients: Floats
    hessians: Floats
    failures: list[str | None]

    @property
    def succeeded(self) -> Flags:
        return np.array([failure is None for failure in self.failures])


def fit_logistic(inputs: Floats, labels: Flags) -> Logistic:
    """Standardise the rows and fit them, with an intercept. Raises NoFitError where there is no fit."""
    scale = scale_of(inputs)
    fits = fit_many(scale.standardise(inputs), np.ones((1, len(labels))), labels[None])
    if fits.failures[0]:
        raise NoFitError(fits.failures[0])
    return Logistic(scale, fits.coefficients[0], np.sqrt(np.diag(np.linalg.inv(fits.hessians[0]))))


def probabilities(coefficients: Floats, standardised: Floats) -> Floats:
    """For each fit, if there are several, and each row."""
    odds = _odds(coefficients[..., :1] + coefficients[..., 1:] @ standardised.T)
    return odds / (1 + odds)


def fit_many(standardised: Floats, counts: NDArray[Any], events: NDArray[Any], start: Floats | None = None) -> Fits:
    """Fit b holds `counts[b, i]` copies of row i, of which `events[b, i]` are large losses."""
    design = _Design(standardised)
    start = np.zeros(design.size) if start is None else start
    size = max(4, BATCH_CELLS // len(standardised))
    batches = [
        _newton(design, counts[at : at + size].astype(np.float64), events[at : at + size] @ design.rows, start)
        for at in range(0, len(counts), size)
    ]
    coefficients, hessians, converged = (np.concatenate(part) for part in zip(*batches, strict=True))
    flat = _is_flat(hessians, counts.sum(axis=1))
    failures: list[str | None] = [None] * len(counts)
    for fit in np.flatnonzero(flat | ~converged):
        collinear = _is_flat(design.hessians(counts[fit, None]), counts[fit].sum())[0]
        failures[fit] = COLLINEAR if collinear else SEPARATION if flat[fit] else NO_CONVERGENCE
        coefficients[fit] = np.nan
    return Fits(coefficients, hessians, failures)


class _Design:
    """The rows with their intercept, and the products of their columns, which turn all Hessians into one product."""

    def __init__(self, standardised: Floats) -> None:
        self.rows = np.column_stack([np.ones(len(standardised)), standardised])
        self.columns = np.ascontiguousarray(self.rows.T)
        self.size = len(self.columns)
        left, right = np.triu_indices(self.size)
        self.products = np.ascontiguousarray((self.columns[left] * self.columns[right]).T)
        self.square = np.empty((self.size, self.size), dtype=np.intp)
        self.square[left, right] = self.square[right, left] = np.arange(len(left))

    def hessians(self, weights: Floats) -> Floats:
        return np.take(weights @ self.products, self.square, axis=1)


def _odds(log_odds: Floats) -> Floats:
    return np.exp(np.minimum(log_odds, 700.0))


def _is_flat(hessians: Floats, rows: Floats) -> Flags:
    return np.linalg.eigvalsh(hessians)[:, 0] < FLAT * rows


def _newton(design: _Design, counts: Floats, event_sums: Floats, start: Floats) -> tuple[Floats, Floats, Flags]:
    """Coefficients, Hessians and whether each fit converged. A step that lowers the likelihood is halved."""
    fits = len(counts)
    coefficients, steps = np.tile(start, (fits, 1)), np.zeros((fits, design.size))
    hessians, best = np.empty((fits, design.size, design.size)), np.full(fits, -np.inf)
    # Keeps a singular Hessian solvable. It moves no maximum, and such a fit is refused afterwards.
    ridge = 1e-13 * len(design.rows) * np.eye(design.size)
    live = np.arange(fits)
    for _ in range(MOST_STEPS):
        trial = coefficients[live] + steps[live]
        likelihood, gradient, hessian = _measure(design, counts[live], event_sums[live], trial)
        rose = likelihood >= best[live] - 1e-6
        moved = live[rose]
        coefficients[moved], best[moved], hessians[moved] = trial[rose], likelihood[rose], hessian[rose]
        steps[moved] = np.linalg.solve(hessian[rose] + ridge, gradient[rose, :, None])[..., 0]
        steps[live[~rose]] /= 2
        live = live[~rose | (np.abs(steps[live]).max(axis=1) >= SMALLEST_STEP)]
        if not len(live):
            break
    converged = np.ones(fits, dtype=bool)
    converged[live] = False
    return coefficients + steps, hessians, converged


def _measure(design: _Design, counts: Floats, event_sums: Floats, at: Floats) -> tuple[Floats, Floats, Floats]:
    """The log-likelihood, its gradient and its Hessian, with the sign that makes the Hessian positive."""
    odds = _odds(at @ design.columns)
    total = 1 + odds
    likelihood = np.vecdot(event_sums, at) - np.vecdot(counts, np.log(total))
    expected = counts * (odds / total)
    return likelihood, event_sums - expected @ design.rows, design.hessians(expected / total)
