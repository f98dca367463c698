import numpy as np
import pytest
from scipy import optimize

from riskbrief.analysis.volatility.newton import Constraints, minimise


def rosenbrock(point):
    return optimize.rosen(point), lambda: (optimize.rosen_der(point), optimize.rosen_hess(point))


@pytest.mark.parametrize("seed", range(20))
def test_a_parabola_in_a_simplex_agrees_with_scipy(seed):
    rng = np.random.default_rng(seed)
    root, centre = rng.standard_normal((6, 4)), rng.standard_normal(4)
    curvature, rows, bounds = root.T @ root, np.vstack([np.eye(4), -np.ones(4)]), np.array([0, 0, 0, 0, -1.0])

    def parabola(x):
        return (x - centre) @ curvature @ (x - centre) / 2, lambda: (curvature @ (x - centre), curvature)

    start, simplex = np.full(4, 0.2), optimize.LinearConstraint(rows, bounds)
    expected = optimize.minimize(lambda x: parabola(x)[0], start, method="SLSQP", constraints=simplex, tol=1e-13).x
    np.testing.assert_allclose(minimise(parabola, start, Constraints(rows, bounds)), expected, atol=1e-5)


def test_it_crosses_negative_curvature_to_the_minimum():
    found = minimise(rosenbrock, np.array([0.0, 2.0]), Constraints(np.eye(2), np.full(2, -5.0)))
    np.testing.assert_allclose(found, [1, 1], atol=1e-8)


def test_a_slope_without_end_gives_no_answer():
    def slope(x):
        return -x[0], lambda: (np.array([-1.0]), np.zeros((1, 1)))

    assert minimise(slope, np.ones(1), Constraints(np.eye(1), np.zeros(1))) is None
