"""Moves for the days on which an instrument has no history, from a named proxy or from the book's other instruments.

An estimate has two parts: the move that the relation explains, and a residual that stands for the instrument's own
risk. The residuals are random draws fixed by the instrument's name and the date, so every edition has the same ones.
"""

import zlib
from dataclasses import dataclass

import numpy as np

from riskbrief.analysis.arrays import Dates, Flags, Floats, Ints
from riskbrief.analysis.holdings import FEWEST_FITTED_MOVES
from riskbrief.analysis.volatility.filters import decayed_mean

FITTED_MOVES = 750  # a relation is fitted to the latest moves that there are, and at most this many
MOST_PEERS = 60  # more add little, and the work would grow with the square of the book
LEAST_SUPPORT = 0.1  # the share of the peers' weight that must have a move for a day to be explained
VOLATILITY_DECAY = 0.97
_DAYS_BEFORE_1970 = 100_000  # the draws are counted from before any date that a file may hold


@dataclass(frozen=True)
class Estimate:
    """The arrays have one entry per day, in the units of the instrument's own changes."""

    explained: Floats  # NaN on a day for which the proxy or the peers have no history either
    residuals: Floats
    correlation: float  # of the instrument with what explains it; NaN where it could not be fitted


def choose_peers(changes: Floats, candidates: Ints) -> Ints:
    """Return the candidates with the longest histories, spread over the book. `changes` is days by instruments."""
    known = np.isfinite(changes).sum(axis=0)[candidates]
    if len(candidates) > MOST_PEERS:
        candidates = candidates[known >= np.sort(known)[-MOST_PEERS]]
        candidates = candidates[np.linspace(0, len(candidates) - 1, MOST_PEERS).astype(int)]
    return candidates


class Peers:
    """Other instruments' daily changes, days by peers, with NaN where one has none."""

    def __init__(self, changes: Floats) -> None:
        self.known = np.isfinite(changes).astype(float)
        self.changes = np.nan_to_num(changes)

    def blend_for(self, own: Floats, others: Flags) -> Floats:
        """Return a weighted mean of the `others` for each day. Those that move most like `own` weigh most.

        `own` may end early, and the weights use no later day.
        """
        days = np.flatnonzero(np.isfinite(own))[-FITTED_MOVES:]
        changes, known, moves = self.changes[days], self.known[days], own[days]
        squares, count = np.einsum("ij,ij->j", changes, changes), known.sum(axis=0)
        spread = np.sqrt(squares * (moves**2 @ known))
        usable = others & (count >= FEWEST_FITTED_MOVES) & (spread > 0)
        weights = np.divide(moves @ changes, spread, out=np.zeros(len(spread)), where=usable) ** 3
        support = self.known @ np.abs(weights)
        blend = self.changes @ (weights * np.sqrt(count / np.where(usable, squares, 1)))
        return np.asarray(blend / np.where(support > LEAST_SUPPORT * np.abs(weights).sum(), support, np.nan))


def estimate(name: str, dates: Dates, own: Floats, guide: Floats, *, assumed_residual: float) -> Estimate:
    """Relate an instrument's changes to those of a guide, which is its proxy or a blend of peers.

    `guide` has one entry per date. `own` may end early, and the fit uses no later day. Both are NaN where unknown.
    With too few days to fit, the instrument follows its guide one for one, with the assumed share of residual risk.
    """
    guide_volatility = np.sqrt(decayed_mean(guide**2, VOLATILITY_DECAY))
    days = np.flatnonzero(np.isfinite(own) & (guide_volatility[: len(own)] > 0) & np.isfinite(guide[: len(own)]))
    days = days[-FITTED_MOVES:]
    slope, residual, correlation = 1.0, assumed_residual, np.nan
    if len(days) >= FEWEST_FITTED_MOVES and guide[days].any() and own[days].any():
        x, y = guide[days], own[days]
        slope, correlation = float(x @ y / (x @ x)), float(x @ y / np.sqrt((x @ x) * (y @ y)))
        # The residual is sized against the guide's volatility, so it grows in a crisis as real ones do.
        residual = np.sqrt(np.sum((y - slope * x) ** 2) / np.sum(guide_volatility[days] ** 2))
    moves = own[np.isfinite(own)][-FITTED_MOVES:]
    alone = np.sqrt(np.mean(moves**2)) if len(moves) else np.nan_to_num(guide_volatility[: len(own)]).max()
    size = np.where(np.isfinite(guide), residual * guide_volatility, alone)
    return Estimate(slope * guide, size * _draws(name, dates), correlation)


def _draws(name: str, dates: Dates) -> Floats:
    """Return one logistic draw with a variance of 1 for each date. It depends on the name and that date alone."""
    days = dates.astype(np.int64) + _DAYS_BEFORE_1970
    bits = np.random.PCG64(zlib.crc32(name.encode())).advance(int(days[0]))
    uniform = ((bits.random_raw(int(days[-1] - days[0]) + 1)[days - days[0]] >> np.uint64(12)) + 0.5) / 2**52
    return np.asarray(np.log(uniform / (1 - uniform)) * np.sqrt(3) / np.pi)
