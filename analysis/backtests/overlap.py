"""Tests of forecasts over several days, made every day. Their outcomes overlap, so exceptions come in runs."""

import numpy as np
from scipy.special import betainc, gammaln, stdtr, stdtrit, xlogy

from riskbrief.analysis.arrays import Flags, Floats
from riskbrief.analysis.backtests.verdict import Verdict

# Fewer separate periods than this leave a test no power, or no right size.
FEWEST_PERIODS = 25
# Heavy tails lengthen the runs, because one large move spoils every period that holds it.
_TAIL_DEGREES = 6
_BATCHES = 10


def variance_ratio(level: float, days: int) -> float:
    """The variance of a correct model's count of exceptions, over what it would be without overlap.

    Two outcomes that lie `lag` days apart are taken to be a bivariate t with the correlation 1 - lag / days.
    """
    correlations = 1 - np.arange(1, days) / days
    edges = np.arctan(np.sqrt((1 - correlations) / (1 + correlations)))
    angles = edges[:, None] * (np.arange(32) + 0.5) / 32
    radial = (1 + stdtrit(_TAIL_DEGREES, level) ** 2 / (_TAIL_DEGREES * np.cos(angles) ** 2)) ** (-_TAIL_DEGREES / 2)
    both = level - edges * radial.mean(axis=1) / np.pi
    return float(1 + 2 * np.sum(both - level**2) / (level * (1 - level)))


def chance_of_at_least(count: int, expected: float, ratio: float) -> float:
    """In a Poisson number of runs of geometric length (Pólya-Aeppli), with the variance `ratio` times `expected`."""
    if count == 0:
        return 1.0
    ends = 2 / (ratio + 1)  # the chance that a run ends on a given day
    runs = np.arange(count)
    chances = np.exp(xlogy(runs, expected * ends) - expected * ends - gammaln(runs + 1))
    too_short = np.append(1, betainc(runs[1:], count - runs[1:], ends))
    return float(np.clip(1 - chances @ too_short, 0, 1))


def overlapping_coverage(exceptions: Flags, level: float, days: int) -> Verdict:
    """Two-sided: whether the count of exceptions suits the level. The statistic is the count over the expected one."""
    if len(exceptions) < FEWEST_PERIODS * days:
        return Verdict(np.nan, np.nan)
    count, expected, ratio = int(exceptions.sum()), len(exceptions) * level, variance_ratio(level, days)
    at_least, more = (chance_of_at_least(each, expected, ratio) for each in (count, count + 1))
    return Verdict(count / expected, min(1.0, 2 * min(at_least, 1 - more)))


def overlapping_comparison(losses: Floats, benchmark: Floats, days: int) -> Verdict:
    """Two-sided, and positive where the model lost less: a t test on the means of ten runs of days.

    Long runs are nearly independent whatever the overlap (Ibragimov and Müller, 2010).
    """
    if len(losses) < max(FEWEST_PERIODS, 5 * _BATCHES) * days:
        return Verdict(np.nan, np.nan)
    means = np.array([batch.mean() for batch in np.array_split(benchmark - losses, _BATCHES)])
    if not (spread := means.std(ddof=1)) > 0:
        return Verdict(np.nan, np.nan)
    statistic = float(means.mean() / spread * np.sqrt(_BATCHES))
    return Verdict(statistic, float(2 * stdtr(_BATCHES - 1, -abs(statistic))))
