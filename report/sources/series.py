"""A whole history as it was loaded, before any window is cut from it."""

from bisect import bisect_right
from datetime import date

from msgspec import Struct, structs

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.inputs import Correction, Panel, Prices, Source
from riskbrief.report.sources.request import DataSettings


class Series(Struct, frozen=True):
    source: Source
    prices: Prices
    first_seen: tuple[date, ...] = ()  # for FRED: the day on which each close was first served
    # On the dates of `prices` and adjusted like its closes; None where the file has none, or an unreadable one.
    opens: tuple[float | None, ...] | None = None
    highs: tuple[float | None, ...] | None = None
    lows: tuple[float | None, ...] | None = None
    corrections: tuple[Correction, ...] = ()  # oldest first; `prices` already has them
    faults: dict[date, str] = {}  # days whose close could not be read, and why; `prices` lacks them

    def check_faults(self, first: date, last: date) -> None:
        """Refuse a window that holds a day whose close could not be read."""
        for day, fault in self.faults.items():
            if first <= day <= last:
                raise InputError(fault)

    def source_at(self, last: date) -> Source:
        """The citation of a window that ends on `last`. Later fetches do not change it."""
        if not self.first_seen:
            return self.source
        return structs.replace(self.source, retrieved=self.first_seen[bisect_right(self.prices.dates, last) - 1])


class Loaded(Struct, frozen=True, kw_only=True):
    data: DataSettings
    closes: Series
    implied: Series | None = None
    panel: Panel | None = None
    panel_source: Source | None = None

    @property
    def dates(self) -> tuple[date, ...]:
        return self.closes.prices.dates
