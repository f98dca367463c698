"""Newton's method under linear constraints, for a handful of parameters."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from riskbrief.analysis.arrays import Floats

MOST_STEPS = 100
# Once a step promises less than this, taking it leaves an error near the last digit.
_SETTLED = 1e-9

# The value at a point, and a function that gives the gradient and Hessian there.
Objective = Callable[[Floats], tuple[float, Callable[[], tuple[Floats, Floats]]]]


@dataclass(frozen=True)
class Constraints:
    """rows @ x >= bounds. The first `equalities` rows hold exactly."""

    rows: Floats
    bounds: Floats
    equalities: int = 0
    _bases: dict[tuple[int, ...], Floats] = field(default_factory=dict)

    def free_directions(self, active: tuple[int, ...]) -> Floats:
        """Columns that span the moves which keep the active constraints as they are."""
        if active not in self._bases:
            self._bases[active] = np.linalg.svd(self.rows[list(active)])[2][len(active) :].T
        return self._bases[active]

    def first_met(self, point: Floats, step: Floats) -> tuple[float, int | None]:
        """The share of the step that may be taken, and the constraint that cuts it short, if one does."""
        slack, approach = self.rows @ point - self.bounds, -(self.rows @ step)
        crossed = np.flatnonzero(approach > np.maximum(slack, 1e-13))
        if not len(crossed):
            return 1.0, None
        shares = np.maximum(slack[crossed], 0) / approach[crossed]
        return float(shares.min()), int(crossed[shares.argmin()])

    def released(self, active: tuple[int, ...], gradient: Floats) -> tuple[int, ...]:
        """The active constraints, less the one that most holds the objective back, if any does."""
        if len(active) == self.equalities:
            return active
        rows = self.rows[list(active)]
        multipliers = np.linalg.solve(rows @ rows.T, rows @ gradient)[self.equalities :]
        worst = self.equalities + int(multipliers.argmin())
        return active if multipliers.min() > -1e-7 else active[:worst] + active[worst + 1 :]


def _newton_step(gradient: Floats, hessian: Floats, free: Floats) -> Floats:
    """Negative curvature is taken as positive, so that the step always leads downhill."""
    curvatures, axes = np.linalg.eigh(free.T @ hessian @ free)
    axes = free @ axes
    return np.asarray(-axes @ (gradient @ axes / np.maximum(np.abs(curvatures), 1e-6)))


def minimise(objective: Objective, point: Floats, constraints: Constraints) -> Floats | None:
    """A local minimum, from a point that meets the constraints. None if the search does not settle."""
    active = tuple(range(constraints.equalities))
    value, derivatives = objective(point)
    gradient, hessian = derivatives()
    for _ in range(MOST_STEPS):
        step = _newton_step(gradient, hessian, constraints.free_directions(active))
        promise = -float(gradient @ step)
        share, met = constraints.first_met(point, step)
        if promise < 1e-2 and (fewer := constraints.released(active, gradient + hessian @ step)) != active:
            wider = _newton_step(gradient, hessian, constraints.free_directions(fewer))
            (dropped,) = set(active) - set(fewer)
            if constraints.rows[dropped] @ wider > 0:
                active = fewer
                continue
        if promise < _SETTLED and met is None:
            return point + step
        while True:
            trial, derivatives = objective(point + share * step)
            if trial <= value - 1e-4 * share * promise + _SETTLED:
                break
            if share < 1e-12:
                return None
            share, met = share / 3, None
        point, value = point + share * step, trial
        gradient, hessian = derivatives()
        active = active if met is None else (*active, met)
    return None
