"""Implied volatility, a day late. It stretches the forecast as far as it has earned on the series' own past."""

from dataclasses import dataclass

import numpy as np

from riskbrief.analysis.arrays import Flags, Floats
from riskbrief.analysis.pooled.features import WARM_UP, Features, Picks, day_before, running_mean
from riskbrief.analysis.pooled.history import History
from riskbrief.analysis.volatility.filters import LEAST_VOLATILITY, decayed_mean, decayed_sum

SIGNALS = ("gap_0.98", "gap_0.997", "rise_0.8", "rise_0.95", "news_since")
FEWEST_IMPLIED = 60
# The first guess at the weight counts as much as this sum of squared signals: about four years of VIX.
_PRIOR = 20.0


@dataclass(frozen=True)
class Implied:
    known: Flags  # for each picked day: it has a value, and enough came before
    weight: Floats  # from 0 to 1; zero where not known
    signals: Floats  # (picked days, SIGNALS), already multiplied by the weight


def implied_of(history: History, features: Features, picks: Picks) -> Implied:
    """All signals are differences of logarithms from their own past, so the unit of the values does not matter."""
    if history.implied is None:
        days = len(picks[0])
        return Implied(np.zeros(days, dtype=bool), np.zeros(days), np.zeros((days, len(SIGNALS))))
    level = np.log(np.where(history.implied > 0, history.implied, np.nan))
    level[..., :WARM_UP] = np.nan
    moves = features.move_sizes
    size = 0.45 * running_mean(moves, 0.8) + 0.35 * running_mean(moves, 0.95) + 0.2 * features.long_run_size
    size = np.maximum(size, LEAST_VOLATILITY)
    log_size = np.log(size)
    gap = level - day_before(log_size)
    gaps = [np.nan_to_num(gap - decayed_mean(gap, decay)) for decay in (0.98, 0.997)]
    rises = [np.nan_to_num(level - decayed_mean(level, decay)) for decay in (0.8, 0.95)]

    # The weight is the slope of the next day's size on the signals. Its first guess is how closely the implied
    # volatility has moved with this market's returns.
    signal = day_before((gaps[0] + gaps[1]) / 2 + 0.7 * rises[0])
    excess = np.minimum(np.abs(history.returns) / np.maximum(day_before(size), LEAST_VOLATILITY), 5) - 1
    evidence, spread = (decayed_sum(each, 0.999)[picks] for each in (signal * excess, signal**2))
    slope = (evidence + _PRIOR * _shared_variance(level, features.surprises, picks)) / (spread + _PRIOR)
    present = ~np.isnan(level)
    known = present[picks] & (present.cumsum(axis=-1)[picks] >= FEWEST_IMPLIED)
    weight = np.clip(slope, 0, 1) * known

    news_since = log_size - day_before(log_size)  # today's move, which yesterday's value cannot know
    signals = np.column_stack([each[picks] for each in (*gaps, *rises, news_since)])
    return Implied(known, weight, weight[:, None] * np.clip(signals, -1, 1))


def _shared_variance(level: Floats, surprises: Floats, picks: Picks) -> Floats:
    """The squared correlation of the daily changes of implied volatility with the returns of the same days."""
    change = np.clip(np.nan_to_num(level - day_before(level)), -0.3, 0.3)
    move = day_before(surprises) * (change != 0)
    both, changes, moves = (decayed_sum(each, 0.995)[picks] for each in (change * move, change**2, move**2))
    return np.asarray(both**2 / (changes * moves + 1e-9))
