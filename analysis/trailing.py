"""Sums over a window that moves with the day."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def trailing_sum(values: NDArray[Any], days: int) -> NDArray[Any]:
    """For each day, the sum of the last `days` values up to its own, or of as many as there are."""
    total = np.cumsum(values)
    return np.concatenate([total[:days], total[days:] - total[:-days]])
