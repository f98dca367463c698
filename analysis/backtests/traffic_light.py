"""The traffic light: how unusual a count of exceptions is for a correct model. It alone sets the report's status."""

from typing import Literal

import numpy as np
from scipy.special import bdtr

from riskbrief.analysis.arrays import Flags, Floats, Ints
from riskbrief.analysis.trailing import trailing_sum

Zone = Literal["green", "amber", "red"]

RECENT_DAYS = 250
STATUS_LEVEL = 0.01
AMBER_PROBABILITY = 0.95
RED_PROBABILITY = 0.9999


def cumulative_probability(exceptions: int | Ints, days: int, level: float) -> Floats:
    """The chance that a correct model has at most this many exceptions."""
    return np.asarray(bdtr(exceptions, days, level))


def zone_starts(days: int, level: float = STATUS_LEVEL) -> tuple[int, int]:
    """The counts at which amber and red start.

    Over a few days even no exception has a cumulative probability above 95%, and one has 100%. So no exception is
    always green, and red starts after amber, if need be at a count that those days cannot reach.
    """
    probabilities = cumulative_probability(np.arange(days + 1), days, level)
    amber, red = np.searchsorted(probabilities, [AMBER_PROBABILITY, RED_PROBABILITY]).tolist()
    amber = max(amber, 1)
    return amber, max(red, amber + 1)


def zone(exceptions: int, days: int, level: float = STATUS_LEVEL) -> Zone:
    amber_from, red_from = zone_starts(days, level)
    return "red" if exceptions >= red_from else "amber" if exceptions >= amber_from else "green"


def rolling_count(hits: Flags, days: int = RECENT_DAYS) -> Ints:
    """The exceptions in each full run of `days` days, by the run's last day."""
    return trailing_sum(hits, days)[days - 1 :]


def oldest_leaves_in(hits: Flags, days: int = RECENT_DAYS) -> int | None:
    """The further closes after which the oldest exception now counted is no longer among the last `days` days."""
    counted = np.flatnonzero(hits[-days:])
    return int(counted[0]) + 1 + max(days - len(hits), 0) if len(counted) else None
