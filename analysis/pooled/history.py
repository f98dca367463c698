"""What the network reads of a market: each day's return and, where they exist, its range and implied volatility."""

from dataclasses import dataclass

import numpy as np

from riskbrief.analysis.arrays import Floats, Ints

# Prices are rounded, so a high may stand this far (as a share of the price) from a close that it really equals.
_ROUNDING = 1e-6


@dataclass(frozen=True)
class History:
    """Arrays of one shape, with days along the last axis. Any axes before it hold separate series."""

    returns: Floats  # daily log returns of the position: those of the price, with the sign reversed for a short
    ranges: Floats | None = None  # from `day_ranges`; NaN on a day without a real range
    implied: Floats | None = None  # of the trading day before each close, in any unit; NaN where there is none

    def mirrored(self) -> "History":
        """The same market, held the other way."""
        return History(-self.returns, self.ranges, self.implied)

    def take(self, days: slice | Ints) -> "History":
        """Some of the days. An index array of the shape (windows, days) cuts one series into several."""
        ranges, implied = (None if values is None else values[..., days] for values in (self.ranges, self.implied))
        return History(self.returns[..., days], ranges, implied)


def day_ranges(opens: Floats, highs: Floats, lows: Floats, closes: Floats) -> Floats:
    """The volatility that each day's prices show, as a log return: one value for each close but the first.

    Its square is the estimate of Garman and Klass (1980) plus the squared overnight gap. It is NaN where a price is
    missing, where the open or close lies outside the range, and where the high and low add nothing to the open and
    close, as in files that repeat the close in every column.
    """
    opens, highs, lows, closes = (np.log(np.where(each > 0, each, np.nan)) for each in (opens, highs, lows, closes))
    above, below = highs - np.maximum(opens, closes), np.minimum(opens, closes) - lows
    real = (np.minimum(above, below) > -_ROUNDING) & (np.maximum(above, below) > _ROUNDING)
    within = np.where(real, 0.5 * (highs - lows) ** 2 - (2 * np.log(2) - 1) * (closes - opens) ** 2, np.nan)
    return np.asarray(np.sqrt(within[1:] + (opens[1:] - closes[:-1]) ** 2))
