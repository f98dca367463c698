"""What the networks learn from: one row per day, with what was known at its close and what followed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from riskbrief.analysis.arrays import Flags, Floats, Ints
from riskbrief.analysis.trailing import trailing_sum
from riskbrief.analysis.volatility.filters import LEAST_VOLATILITY, decayed_mean

LAGS = 5
WARM_UP = 20  # returns that a row needs among its last RECENT days, for its volatility
RECENT = 60

# The starting volatility blends mean absolute returns over about a week, a month and a year.
PARTS = ("leaning", "medium", "slow", "fast")
FAST, MEDIUM, SLOW = 0.85, 0.96, 0.995
# In the leaning part, which is as quick as the fast one, a fall counts 1.7 times its size and a rise 0.3 times.
LEAN = 0.7
DEVIATION_PER_ABSOLUTE = 1.3


@dataclass(frozen=True)
class Rows:
    lags: Floats  # the last five returns, the latest first
    volatility: Floats
    parts: Floats  # the volatility by each of PARTS alone

    def __getitem__(self, which: slice | Flags | Ints) -> "Rows":
        return Rows(self.lags[which], self.volatility[which], self.parts[which])

    def __len__(self) -> int:
        return len(self.lags)


@dataclass(frozen=True)
class Examples:
    """Complete rows, each with the return over the next `horizon` days."""

    rows: Rows
    outcomes: Floats
    days: Ints  # each row's index in its series
    horizon: int

    def __getitem__(self, which: slice | Flags | Ints) -> "Examples":
        return Examples(self.rows[which], self.outcomes[which], self.days[which], self.horizon)

    def __len__(self) -> int:
        return len(self.outcomes)


def pooled(assets: Sequence[Examples]) -> Examples:
    fields = [(each.rows.lags, each.rows.volatility, each.rows.parts, each.outcomes, each.days) for each in assets]
    lags, volatility, parts, outcomes, days = map(np.concatenate, zip(*fields, strict=True))
    return Examples(Rows(lags, volatility, parts), outcomes, days, assets[0].horizon)


def _volatility_parts(returns: Floats) -> Floats:
    fast, medium, slow = (decayed_mean(np.abs(returns), decay) for decay in (FAST, MEDIUM, SLOW))
    parts = np.column_stack([fast - LEAN * decayed_mean(returns, FAST), medium, slow, fast])
    return np.maximum(DEVIATION_PER_ABSOLUTE * parts, LEAST_VOLATILITY)


def rows_of(returns: Floats) -> Rows:
    """One row per return. Its lags hold NaN where a return is missing or too few came before."""
    lags = sliding_window_view(np.concatenate([np.full(LAGS - 1, np.nan), returns]), LAGS)[:, ::-1].copy()
    lags[trailing_sum(~np.isnan(returns), RECENT) < WARM_UP] = np.nan
    parts = _volatility_parts(returns)
    return Rows(lags, 0.5 * parts[:, 0] + 0.3 * parts[:, 1] + 0.2 * parts[:, 2], parts)


def examples_of(returns: Floats, horizons: Sequence[int] = (1,)) -> list[Examples]:
    """A series' examples for each horizon. No row or outcome spans a missing return or passes the end."""
    rows = rows_of(returns)
    return [_complete(rows, _outcomes(returns, horizon), horizon) for horizon in horizons]


def _outcomes(returns: Floats, horizon: int) -> Floats:
    ahead = np.concatenate([returns[1:], np.full(horizon, np.nan)])
    return np.asarray(sum(ahead[day : day + len(returns)] for day in range(horizon)))


def _complete(rows: Rows, outcomes: Floats, horizon: int) -> Examples:
    days = np.flatnonzero(~np.isnan(rows.lags.sum(axis=1) + outcomes))
    return Examples(rows[days], outcomes[days], days, horizon)
