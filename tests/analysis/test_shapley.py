from itertools import permutations

import numpy as np
import pytest

from riskbrief.analysis.shapley import shapley


def test_each_part_is_the_mean_step_over_all_orders():
    def value(applied):
        a, b, c = ("a" in applied) + 1, ("b" in applied) * 3 + 1, ("c" in applied) * 0.5
        return np.array([a * b + c * a**2, b - c])

    causes = ("a", "b", "c", "idle")
    parts = shapley(causes, value)
    for cause in causes:
        before = [frozenset(order[: order.index(cause)]) for order in permutations(causes)]
        assert parts[cause] == pytest.approx(np.mean([value(each | {cause}) - value(each) for each in before], axis=0))
    assert parts["idle"].tolist() == [0, 0]
