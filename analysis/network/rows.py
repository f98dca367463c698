"""What the networks learn from: one row per day, with what was known at its close and what followed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from analysis.arrays import Flags, Floats, Ints

LAGS = 5
WARM_UP = 20  # returns that a row needs behind it, for its volatility
LEAST_VOLATILITY = 1e-5  # keeps a run of identical closes finite


@dataclass(frozen=True)
class Rows:
    lags: Floats  # the last five returns, the latest first
    volatilities: Floats  # the blend, then its parts

    def __getitem__(self, which: slice | Flags | Ints) -> "Rows":
        return Rows(self.lags[which], self.volatilities[which])

    def __len__(self) -> int:
        return len(self.lags)


def joined(parts: Sequence[Rows]) -> Rows:
    return Rows(np.concatenate([part.lags for part in parts]), np.concatenate([part.volatilities for part in parts]))


def decayed_mean(values: Floats, decay: float) -> Floats:
    """Each day's exponentially weighted mean of the last 512 values, passing over NaN."""
    known = ~np.isnan(values)
    sums = np.stack([np.where(known, values, 0), known])
    for span in 2 ** np.arange(9):  # each pass doubles the days that a sum covers
        sums[:, span:] += decay**span * sums[:, :-span]
    return np.asarray(sums[0] / np.where(sums[1] > 0, sums[1], np.nan))


def volatilities(returns: Floats) -> Floats:
    parts = np.column_stack([decayed_mean(returns**2, 0.94), decayed_mean(returns**2, 0.995)])
    blend = 0.8 * parts[:, 0] + 0.2 * parts[:, 1]
    return np.asarray(np.maximum(np.sqrt(np.column_stack([blend, parts])), LEAST_VOLATILITY))


def rows_of(returns: Floats) -> Rows:
    """One row per return. It holds NaN where a return is missing or too few came before."""
    lags = sliding_window_view(np.concatenate([np.full(LAGS - 1, np.nan), returns]), LAGS)[:, ::-1].copy()
    lags[np.cumsum(~np.isnan(returns)) < WARM_UP] = np.nan
    return Rows(lags, volatilities(returns))


def outcomes_of(returns: Floats, horizon: int) -> Floats:
    """The return over the `horizon` days after each day, or NaN if any of them is missing."""
    ahead = np.concatenate([returns[1:], np.full(horizon, np.nan)])
    return np.asarray(sum(ahead[day : day + len(returns)] for day in range(horizon)))


def examples(returns: Floats, horizon: int = 1) -> tuple[Rows, Floats]:
    """The complete rows of a series, with their outcomes."""
    rows, outcomes = rows_of(returns), outcomes_of(returns, horizon)
    complete = ~np.isnan(rows.lags.sum(axis=1) + outcomes)
    return rows[complete], outcomes[complete]
