"""A book as an edition stores it. These are plain values, so that they load without numpy.

Every later release must read them: a new field needs a default, and none may change its meaning.
"""

import datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from riskbrief.analysis.settings import DoubtSettings

Kind = Literal["security", "future", "cash", "yield"]

# The backtest as held reaches back this many closes, and older holdings are not kept.
AS_HELD_DAYS = 500
# With fewer daily moves than this, an instrument's relation to others cannot be fitted.
FEWEST_FITTED_MOVES = 20


class Position(Struct, frozen=True, omit_defaults=True, gc=False):
    """One instrument's holding, over all accounts. It has a value or a quantity; if both, the value counts."""

    instrument: str
    kind: Kind = "security"
    currency: str = ""  # an ISO code; empty for the reporting currency
    quantity: float | None = None
    value: float | None = None  # in the reporting currency, at the close of its snapshot
    multiplier: float = 1.0  # includes the hundredth of a price in pence
    duration: float = 0.0  # modified, in years; for a yield only
    group: str = ""
    symbol: str = ""  # the key of its own closes in `Book.closes`; empty if it has none
    proxy: str = ""  # the key of the closes that stand in where its own are missing


class Excluded(Struct, frozen=True):
    """A holding that the user chose to leave out of the risk."""

    instrument: str
    value: float | None  # None if neither the holdings nor the prices give it
    funded: bool = True  # false for a future, which is no part of net asset value


class Snapshot(Struct, frozen=True):
    """What was held from one close until the next snapshot, in order of instrument."""

    date: datetime.date
    positions: tuple[Position, ...]
    excluded: tuple[Excluded, ...] = ()


class Book(Struct, frozen=True, kw_only=True):
    currency: str  # the reporting currency; empty if nothing names it
    dates: tuple[datetime.date, ...]  # the book's trading days over all its history, up to the edition's close
    start: datetime.date  # the first close of the window
    snapshots: tuple[Snapshot, ...]  # oldest first; the last is today's
    closes: dict[str, bytes]  # by symbol, as `book.packing.pack` writes them; a yield is in per cent
    rates: dict[str, bytes] = {}  # by currency, packed likewise: the worth of one unit in the reporting currency
    holdings_date: datetime.date | None = None  # the date that the file gives today's holdings, if any
    nav: float | None = None  # the net asset value, if the user states it
    max_gap_days: int = 10  # a close is carried over this many days at most; a longer gap is missing history
    proxy_residual: float = 0.5  # the own risk assumed for a holding known only by its proxy, against the proxy's
    doubts: dict[str, DoubtSettings] = {}  # by symbol; `closes` already has their corrections
    watched: tuple[Position, ...] = ()  # not held, but named by a scenario or a limit; their values mean nothing

    @property
    def today(self) -> Snapshot:
        return self.snapshots[-1]


class Earlier(Struct, frozen=True, kw_only=True):
    """What an edition inherits from those before it, so that a holdings file may be overwritten each day."""

    previous: Snapshot  # the holdings of the edition that this one is compared with, as that edition valued them
    snapshots: tuple[Snapshot, ...] = ()  # those of issued editions, from before the first in the holdings file
    closes: dict[str, bytes] = {}  # of what was held then and is not in the book now
    rates: dict[str, bytes] = {}


def with_earlier(book: Book, earlier: Earlier | None) -> Book:
    if earlier is None:
        return book
    return replace(
        book,
        snapshots=(*earlier.snapshots, *book.snapshots),
        closes=earlier.closes | book.closes,
        rates=earlier.rates | book.rates,
    )
