"""The window as arrays. Index i is a day: its date, the log return that ended on it, and what else its close knew."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from riskbrief.analysis.arrays import Dates, Floats
from riskbrief.analysis.inputs import Panel, Prices

_EPOCH = date(1970, 1, 1).toordinal()


@dataclass(frozen=True)
class Market:
    dates: Dates
    returns: Floats
    # The value of the trading day before, because FRED posts it a morning late. Annual percentage points, or NaN.
    implied: Floats | None = None
    panel: Panel | None = None

    @property
    def closes_only(self) -> "Market":
        return Market(self.dates, self.returns)


def as_dates(dates: Sequence[date]) -> Dates:
    return (np.array([day.toordinal() for day in dates], dtype=np.int64) - _EPOCH).astype("datetime64[D]")


def market_of(prices: Prices, implied: Prices | None = None, panel: Panel | None = None) -> Market:
    closes = np.array(prices.closes)
    aligned = None
    if implied is not None:
        by_date = dict(zip(implied.dates, implied.closes, strict=True))
        aligned = np.array([by_date.get(day, np.nan) for day in prices.dates[:-1]])
    return Market(as_dates(prices.dates[1:]), np.log(closes[1:] / closes[:-1]), aligned, panel)
