"""What the cluster network learns from: one row per day, with its last five returns and what followed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from riskbrief.analysis.arrays import Flags, Floats, Ints
from riskbrief.analysis.trailing import trailing_sum

LAGS = 5
WARM_UP = 20  # returns that a row needs among its last RECENT days, so that its rivals have a volatility
RECENT = 60


@dataclass(frozen=True)
class Examples:
    """Complete rows, each with the return over the next `horizon` days."""

    lags: Floats  # the last five returns, the latest first
    outcomes: Floats
    days: Ints  # each row's index in its series
    horizon: int

    def __getitem__(self, which: slice | Flags | Ints) -> "Examples":
        return Examples(self.lags[which], self.outcomes[which], self.days[which], self.horizon)

    def __len__(self) -> int:
        return len(self.outcomes)


def pooled(assets: Sequence[Examples]) -> Examples:
    lags, outcomes, days = map(np.concatenate, zip(*((x.lags, x.outcomes, x.days) for x in assets), strict=True))
    return Examples(lags, outcomes, days, assets[0].horizon)


def lags_of(returns: Floats) -> Floats:
    """One row of five returns per day, with NaN where a return is missing or too few came before."""
    lags = sliding_window_view(np.concatenate([np.full(LAGS - 1, np.nan), returns]), LAGS)[:, ::-1].copy()
    lags[trailing_sum(~np.isnan(returns), RECENT) < WARM_UP] = np.nan
    return lags


def examples_of(returns: Floats, horizons: Sequence[int] = (1,)) -> list[Examples]:
    """A series' examples for each horizon. No row or outcome spans a missing return or passes the end."""
    lags = lags_of(returns)
    return [_complete(lags, _outcomes(returns, horizon), horizon) for horizon in horizons]


def _outcomes(returns: Floats, horizon: int) -> Floats:
    ahead = np.concatenate([returns[1:], np.full(horizon, np.nan)])
    return np.asarray(sum(ahead[day : day + len(returns)] for day in range(horizon)))


def _complete(lags: Floats, outcomes: Floats, horizon: int) -> Examples:
    days = np.flatnonzero(~np.isnan(lags.sum(axis=1) + outcomes))
    return Examples(lags[days], outcomes[days], days, horizon)
