"""The network's inputs. Each is a ratio of returns to returns, so neither the price level nor the unit matters.

The weights belong to these exact definitions. After any change, train again, on days before 2016 only.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from riskbrief.analysis.arrays import Floats, Ints
from riskbrief.analysis.pooled.history import History
from riskbrief.analysis.volatility.filters import LEAST_VOLATILITY, decayed_sum

# The days that are asked about, as an index into arrays of the shape (series, days).
Picks = tuple[Ints, Ints]
Columns = dict[str, Floats]

RANGE_PREFIX = "range_"
# A window's first returns are too few to give a scale, so they count as no surprise.
WARM_UP = 20
_USUAL_RANGE = 1.15  # a day's range against the size of its return
_HABIT_DECAY, _HABIT_PRIOR_DAYS = 0.998, 100


@lru_cache(maxsize=64)
def _total_weight(days: int, decay: float) -> Floats:
    return decayed_sum(np.ones(days), decay)


def running_mean(values: Floats, decay: float) -> Floats:
    """Each day's exponentially weighted mean of the values so far."""
    return decayed_sum(values, decay) / _total_weight(values.shape[-1], decay)


def day_before(values: Floats) -> Floats:
    """Each day's value of the day before, with zero on the first."""
    return np.concatenate([np.zeros_like(values[..., :1]), values[..., :-1]], axis=-1)


def surprises(returns: Floats, scale: Floats) -> Floats:
    """Each return over the scale of the day before, held within eight."""
    ratios = np.clip(returns / np.maximum(day_before(scale), LEAST_VOLATILITY), -8, 8)
    ratios[..., :WARM_UP] = 0
    return np.asarray(ratios)


@dataclass(frozen=True)
class Features:
    scale: Floats  # for each picked day, the usual size of a daily log return: the unit of the network's answers
    columns: Columns  # one value per picked day
    # For all days, in the shape of the history:
    surprises: Floats
    move_sizes: Floats  # the size of each day's move, judged by its range where it has one
    long_run_size: Floats


@dataclass(frozen=True)
class _Reader:
    """Reads running means on the picked days."""

    picks: Picks
    scale: Floats

    def mean(self, values: Floats, decay: float, prior_days: int = 0) -> Floats:
        weight = _total_weight(values.shape[-1], decay)[self.picks[1]] + prior_days
        return np.asarray(decayed_sum(values, decay)[self.picks] / weight)

    def habit(self, values: Floats) -> Floats:
        """A mean over years, drawn towards zero while the series is young."""
        return self.mean(values, _HABIT_DECAY, _HABIT_PRIOR_DAYS)

    def relative(self, sizes: Floats) -> Floats:
        """The logarithm of a size against the scale. The tenth keeps it finite on a day without a move."""
        return np.log(sizes / self.scale + 0.1)


def features_of(history: History, picks: Picks) -> Features:
    """The inputs on the picked days of a history of the shape (series, days). Each uses days up to its own only."""
    returns, sizes = history.returns, np.abs(history.returns)
    size = {decay: running_mean(sizes, decay) for decay in (0.8, 0.94, 0.985, 0.997)}
    scale = np.maximum((size[0.94] + size[0.985]) / 2, LEAST_VOLATILITY)
    read = _Reader(picks, scale[picks])
    shocks = surprises(returns, scale)
    trend = running_mean(returns, 0.95) / scale * np.sqrt(1.95 / 0.05)

    columns = _recent(returns, read, lambda decay: size[decay][picks] if decay in size else read.mean(sizes, decay))
    columns["trend_0.95"] = trend[picks]
    columns |= _habits(shocks, trend, read)
    columns |= _recent_hits(surprises(returns, 0.35 * size[0.8] + 0.45 * size[0.94] + 0.2 * size[0.997]), read)
    for name in ("trend_0.6", "trend_0.85", "trend_0.95"):
        columns[f"leverage_times_{name}"] = columns["leverage"] * columns[name]
    columns["autocorrelation_times_return"] = columns["autocorrelation"] * columns["return"]

    from_ranges, move_sizes = _ranges(history, scale, columns, read)
    return Features(read.scale, columns | from_ranges, shocks, move_sizes, size[0.997])


def _recent(returns: Floats, read: _Reader, mean_size: Callable[[float], Floats]) -> Columns:
    """How large the latest moves were, and which way they went."""
    squares, falls = returns**2, np.maximum(-returns, 0)
    today = np.clip(returns[read.picks] / read.scale, -6, 6)
    return {
        "return": today,
        "size": np.abs(today),
        **{f"size_{decay}": read.relative(mean_size(decay)) for decay in (0.5, 0.8, 0.94, 0.97, 0.997)},
        **{f"volatility_{decay}": read.relative(np.sqrt(read.mean(squares, decay))) for decay in (0.94, 0.99)},
        **{f"falls_{decay}": read.relative(read.mean(falls, decay)) for decay in (0.85, 0.97)},
        "root_size": read.mean(np.sqrt(np.abs(returns)), 0.94) / np.sqrt(read.scale),
        **{
            f"trend_{decay}": read.mean(returns, decay) / read.scale * np.sqrt((1 + decay) / (1 - decay))
            for decay in (0.6, 0.85, 0.99)
        },
    }


def _habits(shocks: Floats, trend: Floats, read: _Reader) -> Columns:
    """What kind of market this has been. The constants are each term's usual value."""
    sizes, capped = np.abs(shocks), np.clip(shocks, -3, 3)
    excess = np.minimum(sizes, 5) - 1
    excess[..., :WARM_UP] = 0
    last_week = day_before(np.clip(3.5 * running_mean(shocks, 0.85), -3, 3))
    return {
        "drift": read.habit(shocks),
        "rising_days": read.habit(np.sign(shocks)),
        "skew": read.habit(shocks * np.minimum(sizes, 4)),
        "lower_tail": read.habit(np.clip(-shocks - 2, 0, 3) - 0.08),
        "upper_tail": read.habit(np.clip(shocks - 2, 0, 3) - 0.08),
        "evenness": read.habit(np.sqrt(sizes) - 0.85),
        "leverage": read.habit(last_week * excess),  # negative where larger moves follow losses
        "slow_leverage": read.habit(day_before(np.clip(trend, -3, 3)) * excess),
        "autocorrelation": read.habit(day_before(capped) * capped),
        "momentum": read.habit(last_week * capped),
    }


def _recent_hits(shocks: Floats, read: _Reader) -> Columns:
    """How often a quick scale was overrun lately. These calibrate the forecast on the series' own past."""
    losses, gains = np.clip(-shocks - 1.5, 0, 1), np.clip(shocks - 1.5, 0, 1)
    return {
        f"{name}_{decay}": read.mean(hits, decay)
        for name, hits in (("large_losses", losses), ("large_gains", gains))
        for decay in (0.97, 0.99)
    }


def _ranges(history: History, scale: Floats, closes: Columns, read: _Reader) -> tuple[Columns, Floats]:
    """What ranges add to the closes, and each day's size. All these inputs are zero without ranges.

    A day without a real range counts with the size of its return, so it never passes for a calm day.
    """
    sizes, decays = np.abs(history.returns), (0.5, 0.8, 0.94, 0.97)
    if history.ranges is None:
        moves = sizes
        cover = level = real_today = np.zeros_like(read.scale)
        means = {decay: closes[f"size_{decay}"] for decay in decays}
    else:
        real = ~np.isnan(history.ranges)
        ranges = np.minimum(np.where(real, history.ranges, 0), 10 * scale)
        ratio = (decayed_sum(ranges, 0.99) + 5 * _USUAL_RANGE * scale) / (decayed_sum(sizes * real, 0.99) + 5 * scale)
        moves = np.where(real, ranges / ratio, sizes)
        cover, real_today = read.mean(real.astype(float), 0.9), real[read.picks].astype(float)
        level = np.log(np.clip(ratio[read.picks], 0.85, 1.6) / _USUAL_RANGE)
        means = {decay: read.relative(read.mean(moves, decay)) for decay in decays}
    today = read.relative(moves[read.picks])
    columns = {
        "cover": cover,
        "level": cover * level,
        "today": real_today * today,
        "excess": today - read.relative(sizes[read.picks]),
        **{f"excess_{decay}": means[decay] - closes[f"size_{decay}"] for decay in decays},
        # With ranges at hand, the sizes of the returns may count for less.
        **{f"cover_times_{name}": cover * closes[name] for name in ("size", "size_0.5", "size_0.8", "size_0.94")},
    }
    return {RANGE_PREFIX + name: values for name, values in columns.items()}, moves
