"""Each day's loss for a forecast: lower is better. Every function broadcasts, so it scores many models at once."""

import numpy as np

from riskbrief.analysis.arrays import Flags, Floats
from riskbrief.analysis.scored import hits


def pinball(realized: Floats, var: Floats, level: float | Floats) -> Floats:
    """(a - I)(y - q), with the quantile q = -VaR."""
    return np.asarray((level - hits(realized, var)) * (realized + var))


def fz0(realized: Floats, var: Floats, es: Floats, level: float) -> Floats:
    """The joint loss of VaR and ES of Patton, Ziegel and Chen: -I (q - y) / (a e) + q / e + ln(-e) - 1.

    It is defined for a positive ES only, and is NaN on any other day.
    """
    es = np.where(es > 0, es, np.nan)
    return np.asarray(np.maximum(-realized - var, 0) / (level * es) + var / es + np.log(es) - 1)


def brier(happened: Flags, probability: Floats) -> Floats:
    return np.asarray((probability - happened) ** 2)


def break_even(ratio: float) -> float:
    """The chance above which an alarm pays, when a miss costs `ratio` false alarms."""
    return 1 / (1 + ratio)


def alarm_cost(happened: Flags, alarms: Flags, ratio: float) -> Floats:
    """A false alarm costs 1, and a miss costs the ratio."""
    return np.where(alarms, ~happened, float(ratio) * happened)


def gain(losses: Floats, benchmark: Floats) -> Floats:
    """The share of the benchmark's mean loss that is saved, over the last axis. NaN if the benchmark lost nothing."""
    reference = benchmark.mean(axis=-1)
    return np.asarray(1 - losses.mean(axis=-1) / np.where(reference > 0, reference, np.nan))
