"""Between a book's money and the returns that the models forecast.

A day's return is log(1 + tilt * profit / gross) / tilt, where tilt is net over gross exposure. For one long position
that is its log return, for one short position the log return reversed, and for a neutral book profit over gross
exposure. Nothing is divided by net asset value, which may be near zero.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from riskbrief.analysis.arrays import Floats
from riskbrief.analysis.book.valuation import Positions

# Rounding removes the last digits' noise, so that a perfect hedge has returns of exactly zero.
DECIMALS = 13
# A short leg can lose more than the whole book is worth, and that has no logarithm.
LEAST_REMAINING = 0.01
LEAST_TILT = 1e-9


@dataclass(frozen=True)
class Scale:
    gross: float  # 0 for a book without risk, so that every forecast is 0 in money
    tilt: float

    def returns(self, pnl: ArrayLike) -> Floats:
        """Turn profits in money into returns of the same shape."""
        share = np.asarray(pnl) / (self.gross or np.inf)
        return np.asarray(np.round(np.log1p(np.maximum(self.tilt * share, LEAST_REMAINING - 1)) / self.tilt, DECIMALS))

    def money(self, loss: ArrayLike) -> Floats:
        """Turn losses as returns, such as a VaR, into losses in money of the same shape."""
        return np.asarray(-self.gross * np.expm1(-self.tilt * np.asarray(loss)) / self.tilt + 0.0)


def scale_of(positions: Positions, pnl: Floats) -> Scale:
    """Return the scale of positions whose daily profits through history are `pnl`."""
    gross = positions.gross
    if np.abs(pnl).max() <= gross * 10.0**-DECIMALS:
        return Scale(0.0, 1.0)
    tilt = positions.net / gross
    return Scale(gross, tilt if abs(tilt) > LEAST_TILT else LEAST_TILT)
