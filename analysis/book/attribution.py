"""Where a book's risk is: each position by itself, its share of the whole, and what selling it would change."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from riskbrief.analysis.arrays import Flags, Floats
from riskbrief.analysis.book.history import History
from riskbrief.analysis.book.valuation import Positions, revalue

# Shares come from a weighted covariance, which is far steadier than the few days beyond VaR.
# See docs/methods/books.md.
DECAY = 0.97
WEIGHTED_DAYS = 300
# The model is run again for each of this many positions. The smaller ones are scaled by their volatility.
MOST_REFORECAST = 20


def weighted_pnl(history: History, positions: Positions, days: slice) -> Floats:
    """Return recent profits, days by instruments, weighted so that the product of two columns is their covariance."""
    return weighted(revalue(positions, history.daily_moves(recent(days))))


def recent(days: slice) -> slice:
    return slice(max(days.start, days.stop - WEIGHTED_DAYS), days.stop)


def weighted(pnl: Floats, decay: float = DECAY) -> Floats:
    weights = decay ** np.arange(len(pnl))[::-1]
    return np.asarray(pnl * np.sqrt(weights / weights.sum())[:, None])


def shares(parts: Floats, total: Floats) -> Floats:
    """Return each part's share of the total's risk by Euler's rule: its covariance with it, over the variance.

    `parts` is days by parts and `total` has one entry a day, both weighted. A total that never moves has no shares.
    """
    variance = total @ total
    if variance <= 1e-24 * np.einsum("ij,ij->", parts, parts):
        return np.zeros(parts.shape[1])
    return np.asarray(total @ parts / variance)


@dataclass(frozen=True)
class Attribution:
    """Each array has one entry per instrument. The two VaRs are in money."""

    shares: Floats  # they add up to 1, and a hedge's is negative
    standalone: Floats
    incremental: Floats
    reforecast: Flags  # whether the two VaRs come from the model itself


def attribute(pnl: Floats, var: float, var_of: Callable[[Flags], float]) -> Attribution:
    """Attribute a VaR, given the weighted profits and a function that forecasts the VaR of some positions alone."""
    total, columns = pnl.sum(axis=1), np.arange(pnl.shape[1])
    volatility, without = np.linalg.norm(pnl, axis=0), np.linalg.norm(total[:, None] - pnl, axis=0)
    reforecast = np.isin(columns, np.argsort(-volatility, kind="stable")[:MOST_REFORECAST]) & (volatility > 0)
    alone = np.array([var_of(columns == column) for column in columns[reforecast]])
    multiple = np.median(alone / volatility[reforecast]) if reforecast.any() else 0.0
    standalone = multiple * volatility
    incremental = var * (1 - without / np.linalg.norm(total)) if var and total.any() else -multiple * without
    standalone[reforecast] = alone
    incremental[reforecast] = [var - var_of(columns != column) for column in columns[reforecast]]
    incremental[volatility == 0] = 0
    return Attribution(shares(pnl, total), standalone, incremental, reforecast)
