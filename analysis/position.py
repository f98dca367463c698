"""What a position in one series loses in money."""

import numpy as np


def money_lost(loss: float, position: float | None) -> float:
    """The money lost when the price's log return goes against the position by `loss`. NaN without a position.

    A long position can lose no more than its value, and a short one can.
    """
    if position is None:
        return np.nan
    return -position * float(np.expm1(loss if position < 0 else -loss))
