"""Split a change among its causes so that the order in which they are applied does not matter."""

from collections.abc import Callable, Sequence
from itertools import combinations
from math import comb

import numpy as np

from riskbrief.analysis.arrays import Floats


def shapley(causes: Sequence[str], value: Callable[[frozenset[str]], Floats]) -> dict[str, Floats]:
    """Each cause's effect, averaged over every order. `value` gives the result when only some causes apply.

    The parts add up to the value with all causes less the value with none. A cause that never matters gets exactly 0.
    """
    count = len(causes)
    values = {each: value(each) for size in range(count + 1) for each in map(frozenset, combinations(causes, size))}
    return {
        cause: np.sum(
            [
                (values[others | {cause}] - without) / (count * comb(count - 1, len(others)))
                for others, without in values.items()
                if cause not in others
            ],
            axis=0,
        )
        for cause in causes
    }
