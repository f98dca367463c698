"""Which data a report is made from: the `[data]` and `[fred]` tables of the settings file."""

import datetime
import re
from collections.abc import Callable
from pathlib import PurePath
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from msgspec import Meta, Struct

Name = Annotated[str, Meta(min_length=1, max_length=100)]
Location = Annotated[str, Meta(min_length=1, max_length=4096)]
DEMO_BOOK = "DEMO-BOOK"

DateOrder = Literal["dmy", "mdy", "ymd"]
DecimalMark = Literal["point", "comma"]


class Section(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A table of the settings file. Each field's description becomes its comment in `riskbrief init`."""


def is_fred_id(text: str) -> bool:
    """Whether the text has the form of a FRED id. A path has a dot or a slash in it."""
    return re.fullmatch(r"[A-Za-z0-9_]{1,60}", text) is not None


def _check_known(option: str, name: str, look_up: Callable[[str], object], example: str) -> None:
    try:
        look_up(name)
    except (LookupError, ValueError, OSError):
        raise ValueError(f"{option} {name!r} is unknown; give a name such as {example}") from None


class DataSettings(Section, frozen=True, kw_only=True):
    series: Annotated[
        Name | None,
        Meta(
            description="FRED id of the series, SP500 by default; or a name for a file, its own by default",
            examples=["DJIA"],
        ),
    ] = None
    prices: Annotated[
        Location | None, Meta(description="File of daily closes, read instead of FRED", examples=["closes.csv"])
    ] = None
    column: Annotated[
        Name | None, Meta(description="Column of that file with the closes, by name or number", examples=["Adj Close"])
    ] = None
    implied_vol: Annotated[
        Location | None,
        Meta(
            description="Implied volatility: a FRED id, a file, or none; VIXCLS by default for SP500 from FRED",
            examples=["VXDCLS"],
        ),
    ] = None
    implied_column: Annotated[
        Name | None, Meta(description="Column of the implied-volatility file", examples=["Close"])
    ] = None
    panel: Annotated[
        Location | None,
        Meta(description="File with the closes of many assets, one column each", examples=["stocks.csv"]),
    ] = None
    asset_column: Annotated[
        Name | None,
        Meta(description="Column that names the asset, in a file with a row for each asset and day", examples=["RIC"]),
    ] = None
    panel_column: Annotated[Name | None, Meta(description="Column of closes in such a file", examples=["PRC"])] = None
    date_column: Annotated[
        Name | None, Meta(description="Column of dates, for a file that has several", examples=["Trade date"])
    ] = None
    demo: Annotated[bool, Meta(description="Use the S&P 500 history that comes with the demo extra")] = False
    holdings: Annotated[
        Location | None, Meta(description="File of holdings, to report on a book", examples=["holdings.csv"])
    ] = None
    fx: Annotated[
        Location | None, Meta(description="A book's exchange rates: a file, or fred", examples=["eurofxref-hist.csv"])
    ] = None
    currency: Annotated[
        Annotated[str, Meta(pattern=r"^[A-Z]{3}\Z")] | None,
        Meta(description="ISO code of the currency in which a book is reported", examples=["CHF"]),
    ] = None
    demo_book: Annotated[bool, Meta(description="Use a hedged book of the stocks of the demo extra")] = False
    start: Annotated[
        datetime.date | None,
        Meta(
            description="First day of the window; ten years before the last close by default", examples=["2018-01-01"]
        ),
    ] = None
    date_order: Annotated[
        DateOrder | None, Meta(description="Order of day, month and year, for a file that does not show it")
    ] = None
    decimal: Annotated[DecimalMark | None, Meta(description="Decimal mark, for a file that does not show it")] = None
    encoding: Annotated[
        Name | None,
        Meta(
            description="Encoding of text files that are not Unicode or Windows-1252, such as cp932", examples=["cp932"]
        ),
    ] = None
    sheet: Annotated[
        Name | None, Meta(description="Sheet of the prices workbook, where several hold dates", examples=["Daily"])
    ] = None
    implied_sheet: Annotated[
        Name | None, Meta(description="Sheet of the implied-volatility workbook", examples=["VIX"])
    ] = None
    panel_sheet: Annotated[Name | None, Meta(description="Sheet of the panel workbook", examples=["Stocks"])] = None
    timezone: Annotated[
        Name | None,
        Meta(
            description="The exchange's zone, such as Asia/Tokyo, for timestamps written in another",
            examples=["Asia/Tokyo"],
        ),
    ] = None
    shift_days: Annotated[
        Annotated[int, Meta(ge=-1, le=1)] | None,
        Meta(
            description="Days to add to the dates of the prices file: 1 for bars stamped the evening before",
            examples=[1],
        ),
    ] = None
    calendar: Annotated[
        Name | None,
        Meta(
            description="Trading days: an exchange's code such as NYSE or XLON, weekdays, or every day",
            examples=["NYSE"],
        ),
    ] = None
    max_gap_days: Annotated[
        int, Meta(ge=0, le=1000, description="Most trading days in a row that may lack a close")
    ] = 10
    late_days: Annotated[
        int, Meta(ge=0, le=1000, description="Trading days by which the source is always late, and still not stale")
    ] = 0

    def __post_init__(self) -> None:
        if self.demo and self.prices is not None:
            raise ValueError("--demo brings its own prices, so it cannot be used with --prices")
        if self.demo and self.series not in (None, "DEMO"):
            raise ValueError("--demo is always the series DEMO, so it cannot be used with --series")
        if self.demo_book and (self.demo or self.prices or self.holdings or self.series not in (None, DEMO_BOOK)):
            raise ValueError(f"--demo-book is always {DEMO_BOOK}, with holdings and prices of its own")
        if self.holdings and (self.demo or self.panel or self.implied):
            raise ValueError("--holdings cannot be used with --demo, --panel or --implied-vol")
        if (self.fx or self.currency) and not self.is_book:
            raise ValueError("--fx and --currency are for a book, so they need --holdings")
        if self.prices is None and (self.column or self.sheet):
            raise ValueError("--column and --sheet choose within a file, so they need --prices")
        if re.search(r"[\ud800-\udfff]", self.series or ""):  # how Python keeps an argument's stray bytes
            raise ValueError("--series is not UTF-8 text")
        if self.encoding is not None:
            _check_known("--encoding", self.encoding, "".encode, "cp1251")
        if self.timezone is not None:
            _check_known("--timezone", self.timezone, ZoneInfo, "Asia/Tokyo")

    @property
    def is_book(self) -> bool:
        return self.holdings is not None or self.demo_book

    @property
    def from_fred(self) -> bool:
        return self.prices is None and not self.demo and not self.is_book

    @property
    def name(self) -> str:
        """The name of the series, and of its editions. `report.naming` names a file that was given no name."""
        if self.is_book:
            return self.series or (PurePath(self.holdings).stem[:100] if self.holdings else DEMO_BOOK)
        name = self.series or ("DEMO" if self.demo else "SP500")
        return name.upper() if self.from_fred else name

    @property
    def implied(self) -> str | None:
        """The FRED id or the file of the implied volatility, with the default applied."""
        if self.implied_vol is None:
            return "VIXCLS" if self.from_fred and self.name == "SP500" else None
        return None if self.implied_vol.lower() == "none" else self.implied_vol


class FredSettings(Section, frozen=True, kw_only=True):
    deadline: Annotated[
        float, Meta(gt=0, le=3600, description="Seconds allowed for fetching one series, retries included")
    ] = 60.0
    retries: Annotated[int, Meta(ge=0, le=10, description="Further tries after a failure that may pass")] = 3
