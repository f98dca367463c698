"""Kupiec's and Christoffersen's likelihood ratios, with exact p-values.

A correct model's hits are independent coin tosses, so every sequence's probability is known. Sequences with the same
number of hits, of back-to-back pairs, and the same first and last day share a statistic; the p-values add those up.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln, xlogy

from riskbrief.analysis.arrays import Flags, Floats, Ints
from riskbrief.analysis.backtests.verdict import TIE, Verdict

# The sums leave out outcomes that together are rarer than this, so no smaller p-value is claimed.
SMALLEST_P = 1e-9


def kupiec_statistic(exceptions: int | Ints, days: int, level: float) -> Floats:
    rest = days - exceptions
    half = xlogy(exceptions, exceptions / (days * level)) + xlogy(rest, rest / (days * (1 - level)))
    return np.asarray(np.maximum(2 * half, 0))


def independence_statistic(n00: Ints, n01: Ints, n10: Ints, n11: Ints) -> Floats:
    """From the counts of transitions: n01 is a day without a hit followed by a day with one."""
    cells = _n_log_n(n00, n01, n10, n11, n00 + n01 + n10 + n11)
    margins = _n_log_n(n00 + n01, n10 + n11, n00 + n10, n01 + n11)
    return np.asarray(np.maximum(2 * (cells - margins), 0))


def transitions(hits: Flags) -> Ints:
    return np.bincount(2 * hits[:-1] + hits[1:], minlength=4)


def _n_log_n(*counts: Ints) -> Floats:
    return np.asarray(sum(xlogy(count, count) for count in counts))


def _log_choose(total: ArrayLike, taken: ArrayLike) -> Floats:
    return np.asarray(gammaln(np.add(total, 1)) - gammaln(np.add(taken, 1)) - gammaln(np.subtract(total, taken) + 1))


def _log_ways_to_split(days: Ints, runs: Ints) -> Floats:
    """The logarithm of the number of ways to cut `days` days into `runs` runs."""
    possible = (runs >= 1) & (runs <= days)
    ways = _log_choose(np.where(possible, days - 1, 0), np.where(possible, runs - 1, 0))
    return np.where(possible | ((runs == 0) & (days == 0)), ways, -np.inf)


def _sequences(days: int, counts: Ints, most_pairs: int) -> tuple[Ints, Floats, Floats]:
    """Every kind of sequence: its hits, the logarithm of how many there are, and its independence statistic."""
    count, pairs, first, last = np.meshgrid(counts, np.arange(most_pairs + 1), [0, 1], [0, 1])
    runs = count - pairs
    quiet_runs = runs + 1 - first - last
    log_ways = _log_ways_to_split(count, runs) + _log_ways_to_split(days - count, quiet_runs)
    real = np.isfinite(log_ways)
    moves = (days - count - quiet_runs, runs - first, runs - last, pairs)
    return count[real], log_ways[real], independence_statistic(*(move[real] for move in moves))


def _tail(statistics: Floats, probabilities: Floats, observed: float) -> float:
    return float(np.clip(probabilities[statistics >= observed - TIE].sum(), SMALLEST_P, 1))


def _likely_range(mean: float, limit: int) -> Ints:
    """The values of a count with this mean, but for a mass below SMALLEST_P."""
    reach = 7 * np.sqrt(mean) + 14
    return np.arange(max(int(mean - reach), 0), min(int(mean + reach), limit) + 1)


class Coverage:
    """The three tests for `days` days at one level. Every model shares the null distributions."""

    def __init__(self, days: int, level: float) -> None:
        self.days, self.level = days, level
        likely = _likely_range(days * level, days)
        most_pairs = _likely_range(1.2 * days * level**2, days)[-1]
        count, log_ways, independence = _sequences(days, likely, most_pairs)
        self._probability = np.exp(log_ways + count * np.log(level) + (days - count) * np.log1p(-level))
        self._kupiec = kupiec_statistic(count, days, level)
        self._conditional = self._kupiec + independence

    def kupiec(self, hits: Flags) -> Verdict:
        """Is the number of hits right? Too few count against a model, as well as too many."""
        statistic = float(kupiec_statistic(int(hits.sum()), self.days, self.level))
        return Verdict(statistic, _tail(self._kupiec, self._probability, statistic), 1)

    def independence(self, hits: Flags) -> Verdict:
        """Does a hit make one the next day likelier? Given their number, so a wrong rate alone does not reject."""
        count = int(hits.sum())
        statistic = float(independence_statistic(*transitions(hits)))
        _, log_ways, statistics = _sequences(self.days, np.array([count]), count)
        return Verdict(statistic, _tail(statistics, np.exp(log_ways - _log_choose(self.days, count)), statistic), 1)

    def conditional_coverage(self, hits: Flags) -> Verdict:
        statistic = self.kupiec(hits).statistic + float(independence_statistic(*transitions(hits)))
        return Verdict(statistic, _tail(self._conditional, self._probability, statistic), 2)
