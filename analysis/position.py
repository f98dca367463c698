"""What a position in one series loses. Files store log returns, and pages give shares of value and money."""

import math


def share_of_value(loss: float, position: float | None) -> float:
    """The share of its value that is lost when the price's log return goes against the position by `loss`.

    A long position can lose no more than its value, and a short one can. Without a position, a long one is meant.
    """
    return math.expm1(loss) if position and position < 0 else -math.expm1(-loss)


def money_lost(loss: float, position: float | None) -> float:
    """The same loss in money. NaN without a position."""
    return math.nan if position is None else abs(position) * share_of_value(loss, position)
