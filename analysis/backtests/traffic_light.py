"""The traffic light: how unusual a count of exceptions is for a correct model. It alone sets the report's status."""

from typing import Literal

import numpy as np
from scipy.special import bdtr

from riskbrief.analysis.arrays import Flags, Floats, Ints
from riskbrief.analysis.measures import MAIN_VAR
from riskbrief.analysis.trailing import trailing_sum

Zone = Literal["green", "amber", "red", "none"]

RECENT_DAYS = 250
# In fewer days a correct 99% VaR more likely than not has no exception, and the tests have nothing to work on.
FEWEST_TESTED_DAYS = 70
AMBER_PROBABILITY = 0.95
RED_PROBABILITY = 0.9999


def cumulative_probability(exceptions: int | Ints, days: int, level: float) -> Floats:
    """The chance that a correct model has at most this many exceptions."""
    return np.asarray(bdtr(exceptions, days, level))


def zone_starts(days: int, level: float = MAIN_VAR.level) -> tuple[int, int]:
    """The counts at which amber and red start.

    Over a few days, zero exceptions already have a cumulative probability above 95%. So amber never starts below one,
    and red always starts after amber.
    """
    probabilities = cumulative_probability(np.arange(days + 1), days, level)
    amber, red = np.searchsorted(probabilities, [AMBER_PROBABILITY, RED_PROBABILITY]).tolist()
    amber = max(amber, 1)
    return amber, max(red, amber + 1)


def zone(exceptions: int, days: int, level: float = MAIN_VAR.level) -> Zone:
    amber_from, red_from = zone_starts(days, level)
    return "red" if exceptions >= red_from else "amber" if exceptions >= amber_from else "green"


def recent_zone(hits: Flags) -> Zone:
    """The zone of the last 250 days, or "none" if there are too few days to test."""
    recent = hits[-RECENT_DAYS:]
    return zone(int(recent.sum()), len(recent)) if len(hits) >= FEWEST_TESTED_DAYS else "none"


def rolling_count(hits: Flags, days: int = RECENT_DAYS) -> Ints:
    """The exceptions in each full run of `days` days, by the run's last day."""
    return trailing_sum(hits, days)[days - 1 :]


def oldest_leaves_in(hits: Flags, days: int = RECENT_DAYS) -> int | None:
    """The further closes after which the oldest exception now counted is no longer among the last `days` days."""
    counted = np.flatnonzero(hits[-days:])
    return int(counted[0]) + 1 + max(days - len(hits), 0) if len(counted) else None
