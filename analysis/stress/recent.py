"""Scenarios that rest on how the instruments have moved together lately.

They read overlapping five-day moves, because markets that close at different hours look less related over one day.
"""

from typing import NamedTuple

import numpy as np

from riskbrief.analysis.arrays import Floats
from riskbrief.analysis.book.valuation import Moves
from riskbrief.analysis.stress.portfolio import Outcome, Portfolio

SAMPLE_DAYS, MOVE_DAYS = 750, 5
BAD_MOVE = 0.01  # the share of a position's own moves that are worse than the one it has when correlations fail
FARTHEST = 20.0  # no reverse test moves a log price or a yield by more than this
STEPS = 200


class Changes(NamedTuple):
    """Log returns, or a yield's change in points. Both have one entry per instrument on their last axis."""

    prices: Floats
    rates: Floats


def as_moves(portfolio: Portfolio, changes: Changes) -> Moves:
    is_yield = portfolio.history.observed.kinds == "yield"
    return Moves(np.where(is_yield, changes.prices, np.expm1(changes.prices)), np.expm1(changes.rates))


def recent_changes(portfolio: Portfolio) -> Changes:
    """Return the recent five-day changes, runs by instruments. Estimated history has its own risk in them."""
    daily = portfolio.history.daily_moves(slice(max(1, portfolio.day + 1 - SAMPLE_DAYS), portfolio.day + 1))
    np.log1p(daily.prices, out=daily.prices, where=portfolio.history.observed.kinds != "yield")
    levels = (np.pad(each.cumsum(axis=0), ((1, 0), (0, 0))) for each in (daily.prices, np.log1p(daily.rates)))
    return Changes(*(each[MOVE_DAYS:] - each[:-MOVE_DAYS] for each in levels))


def share_estimated(portfolio: Portfolio) -> float:
    return portfolio.share(portfolio.history.is_estimated(max(0, portfolio.day - SAMPLE_DAYS), portfolio.day))


def correlations_fail(portfolio: Portfolio) -> Outcome:
    """Every position has its own bad five days at once, so that nothing hedges or diversifies anything."""
    moves = as_moves(portfolio, recent_changes(portfolio))
    pnl = portfolio.pnl(moves)
    rank = int(BAD_MOVE * len(pnl))
    bad = np.argpartition(pnl, rank, axis=0)[rank], np.arange(pnl.shape[1])
    return Outcome(
        kind="correlations",
        pnl=pnl[bad],
        moves=Moves(moves.prices[bad], moves.rates[bad]),
        share_estimated=share_estimated(portfolio),
    )


def usual_bad_move(portfolio: Portfolio) -> float:
    """Return the whole portfolio's profit in five days as bad as those of `correlations_fail`."""
    totals = np.sort(portfolio.pnl(as_moves(portfolio, recent_changes(portfolio))).sum(axis=1))
    return float(totals[int(BAD_MOVE * len(totals))])


def reverse(portfolio: Portfolio, loss: float) -> tuple[Outcome, float]:
    """Return the most plausible joint move that loses a sum, and its size in five-day standard deviations.

    To first order, the nearest such move by Mahalanobis distance gives each change in proportion to its covariance
    with the portfolio's profit. That move is then scaled until a full revaluation loses the sum.
    """
    sample, positions = recent_changes(portfolio), portfolio.positions
    profit = sample.prices @ positions.price_exposures + sample.rates @ positions.currency_exposures
    unreached = Outcome(kind="reverse", missing="no move in the direction of the book's risk loses that much"), np.nan
    if (volatility := np.sqrt(np.mean(profit**2))) <= 1e-12 * positions.gross:
        return unreached
    direction = Changes(*(-profit @ each / (len(profit) * volatility) for each in sample))

    def moved(size: float) -> Moves:
        return as_moves(portfolio, Changes(size * direction.prices, size * direction.rates))

    def loses_enough(size: float) -> bool:
        return bool(portfolio.pnl(moved(size)).sum() <= -loss)

    # A hedged book's loss need not rise with the size for ever, so the first size that is enough is found by steps.
    sizes = np.geomspace(1e-4, 1, STEPS) * FARTHEST / np.abs(direction).max()
    if (high := next(filter(loses_enough, sizes), None)) is None:
        return unreached
    low = sizes[sizes < high].max(initial=0)
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (low, middle) if loses_enough(middle) else (middle, high)
    moves = moved(high)
    found = Outcome(kind="reverse", pnl=portfolio.pnl(moves), moves=moves, share_estimated=share_estimated(portfolio))
    return found, float(high)
