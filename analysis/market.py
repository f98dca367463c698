"""The window as arrays. Index i is a day: its date, the log return that ended on it, and what else its close knew."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from datetime import date

import numpy as np

from riskbrief.analysis.arrays import Dates, Flags, Floats
from riskbrief.analysis.inputs import ForecastInputs, Prices, Ranges
from riskbrief.analysis.ranges import day_ranges

_EPOCH = date(1970, 1, 1).toordinal()


@dataclass(frozen=True)
class Market:
    """A stream of gains and losses, from a price series or a book. Every field has one row per day."""

    dates: Dates
    returns: Floats
    # The value of the trading day before, because FRED posts it a morning late. Annual percentage points, or NaN.
    implied: Floats | None = None
    ranges: Floats | None = None  # see `ranges.day_ranges`; NaN on a day without a real range

    @property
    def mirrored(self) -> "Market":
        """The same market, held the other way."""
        return replace(self, returns=0.0 - self.returns)

    @property
    def without_implied(self) -> "Market":
        return replace(self, implied=None)


def as_dates(dates: Sequence[date]) -> Dates:
    return (np.array([day.toordinal() for day in dates], dtype=np.int64) - _EPOCH).astype("datetime64[D]")


def market_of(prices: Prices, implied: Prices | None = None, ranges: Ranges | None = None) -> Market:
    closes = np.array(prices.closes)
    aligned = None
    if implied is not None:
        by_date = dict(zip(implied.dates, implied.closes, strict=True))
        aligned = np.array([by_date.get(day, np.nan) for day in prices.dates[:-1]])
    sizes = None
    if ranges is not None:
        opens, highs, lows = np.array([ranges.opens, ranges.highs, ranges.lows], dtype=float) * closes
        sizes = day_ranges(opens, highs, lows, closes)
    return Market(as_dates(prices.dates[1:]), np.log(closes[1:] / closes[:-1]), aligned, sizes)


def market_for(inputs: ForecastInputs) -> Market:
    """The market of an edition, with the signs reversed for a short. The report and the diff both make it here."""
    market = market_of(inputs.prices, inputs.implied, inputs.ranges if inputs.settings.forecast.ranges else None)
    return market.mirrored if inputs.settings.report.is_short else market


def joined(*pieces: tuple[Market, Flags]) -> Market:
    """The chosen days of each market, one after another. A column that only some of them have is NaN in the others."""
    columns = {}
    for name in (field.name for field in fields(Market)):
        found = [getattr(market, name) for market, _ in pieces]
        if (example := next((column for column in found if column is not None), None)) is not None:
            columns[name] = np.concatenate(
                [
                    np.full((kept.sum(), *example.shape[1:]), np.nan) if column is None else column[kept]
                    for column, (_, kept) in zip(found, pieces, strict=True)
                ]
            )
    return Market(**columns)
