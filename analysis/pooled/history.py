"""What the network reads of a market: each day's return and, where they exist, its range and implied volatility."""

from dataclasses import dataclass

from riskbrief.analysis.arrays import Floats, Ints


@dataclass(frozen=True)
class History:
    """Arrays of one shape, with days along the last axis. Any axes before it hold separate series."""

    returns: Floats  # daily log returns of the position: those of the price, with the sign reversed for a short
    ranges: Floats | None = None  # from `ranges.day_ranges`; NaN on a day without a real range
    implied: Floats | None = None  # of the trading day before each close, in any unit; NaN where there is none

    def mirrored(self) -> "History":
        """The same market, held the other way."""
        return History(-self.returns, self.ranges, self.implied)

    def take(self, days: slice | Ints) -> "History":
        """Some of the days. An index array of the shape (windows, days) cuts one series into several."""
        ranges, implied = (None if values is None else values[..., days] for values in (self.ranges, self.implied))
        return History(self.returns[..., days], ranges, implied)
