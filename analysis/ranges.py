"""The size of each day's move, as its open, high and low show it."""

import numpy as np

from riskbrief.analysis.arrays import Floats

# Prices are rounded, so a high may stand this far (as a share of the price) from a close that it really equals.
_ROUNDING = 1e-6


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
