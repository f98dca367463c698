"""All that an edition is computed from. Plain values, so that they load without numpy.

Editions store these, and every later release must read them: a new field needs a default, and none may change meaning.
"""

import datetime
from typing import Literal

from msgspec import Struct

from riskbrief.analysis.holdings import Book, Earlier
from riskbrief.analysis.outside_inputs import DatedPnl, Outside
from riskbrief.analysis.settings import Settings
from riskbrief.analysis.stress_settings import LimitDay

# The calendars that know no holidays, with their days of the week; Monday is 0.
WEEKS = {
    "weekdays": frozenset(range(5)),
    "every day": frozenset(range(7)),
    "Sunday to Thursday": frozenset({6, 0, 1, 2, 3}),
    "Sunday to Friday": frozenset({6, 0, 1, 2, 3, 4}),
    "Monday to Saturday": frozenset(range(6)),
    "Saturday to Wednesday": frozenset({5, 6, 0, 1, 2}),
}


class Prices(Struct, frozen=True):
    """Daily closes, oldest first, with no blank days."""

    dates: tuple[datetime.date, ...]
    closes: tuple[float, ...]


class Ranges(Struct, frozen=True):
    """Each day's open, high and low as multiples of its close, on the dates of the prices. None where it is missing."""

    opens: tuple[float | None, ...]
    highs: tuple[float | None, ...]
    lows: tuple[float | None, ...]


class Panel(Struct, frozen=True):
    """Closes of many assets on shared dates; None where an asset has no close."""

    dates: tuple[datetime.date, ...]
    closes: dict[str, tuple[float | None, ...]]


class Source(Struct, frozen=True, kw_only=True):
    """Where a series came from, as the report cites it."""

    kind: Literal["fred", "file", "demo"]
    name: str  # FRED's id, or the file's name without its folder
    title: str = ""  # "S&P 500", where it is known
    column: str = ""  # the column that was read from a file
    owner: str = ""  # the original publisher, where it is known
    retrieved: datetime.date | None = None  # when FRED first served the last close


class Correction(Struct, frozen=True):
    """Something that was done to the closes as they were read."""

    date: datetime.date
    # The first three scale all earlier closes. The others leave out the close of that day.
    kind: Literal["split", "payout", "previous_close", "no_trading", "intraday", "left_out"]
    factor: float = 1.0  # by which the earlier closes were multiplied
    by_user: bool = False  # it comes from the settings, not from the file


class Issued(Struct, frozen=True):
    """The forecast that an earlier edition printed on page one."""

    date: datetime.date
    target_date: datetime.date
    var_99: float
    var_975: float
    var_95: float
    es_975: float
    p_loss: float
    loss_threshold: float  # the loss that p_loss is the chance of
    data_corrected: bool = False  # a close that it rested on has been corrected since
    is_short: bool = False  # it was a forecast of rises, for a short position


class ForecastInputs(Struct, frozen=True, kw_only=True):
    """All that the forecasts may depend on. The diff splits their change over these, so a new input belongs here."""

    prices: Prices  # the window only
    implied: Prices | None = None  # annual percentage points, on days of `prices` but the last; some may be missing
    ranges: Ranges | None = None
    settings: Settings = Settings()
    code: str = ""  # digest of the code that builds the edition


class Previous(ForecastInputs, frozen=True, kw_only=True):
    """The edition that this one is compared with: what it was made from, and what it printed."""

    headline: dict[str, float | None]
    findings: dict[str, str]  # by "chapter.finding"


def previous_of(inputs: ForecastInputs, headline: dict[str, float | None], findings: dict[str, str]) -> Previous:
    shared = {name: getattr(inputs, name) for name in ForecastInputs.__struct_fields__}
    return Previous(**shared, headline=headline, findings=findings)


class Inputs(ForecastInputs, frozen=True, kw_only=True):
    series: str
    source: Source
    target_date: datetime.date  # the trading day after the last close
    calendar: str = "weekdays"  # an exchange's name, "weekdays" or "every day": how target_date was found
    holidays: tuple[datetime.date, ...] = ()  # weekdays in the window on which that exchange was shut
    implied_source: Source | None = None
    panel: Panel | None = None
    panel_source: Source | None = None
    issued: tuple[Issued, ...] = ()
    previous: Previous | None = None
    stale_days: int = 0  # trading days by which the source was behind, when that was more than is allowed
    backfilled: bool = False
    issued_earlier: Issued | None = None  # an earlier revision's forecast for this close, if that one stays issued
    corrections: tuple[Correction, ...] = ()  # oldest first; `prices` already has them
    before_window: Prices | None = None  # the closes before `prices`, for the stress tests of a position
    limit_days: tuple[LimitDay, ...] = ()  # the record of the limits, as the edition before this one left it
    # For a book, `source` is its holdings, `prices` gives only the window's days, and `issued` is in money.
    book: Book | None = None
    earlier: Earlier | None = None
    price_sources: tuple[Source, ...] = ()
    rate_sources: tuple[Source, ...] = ()
    actual_pnl: DatedPnl | None = None  # a book's, on the days that the backtest as held can reach
    outside: Outside | None = None  # somebody else's forecasts; `prices` then gives only their last day
