"""How to read a book: the `[book]` table of the settings file."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, field

from riskbrief.analysis.holdings import Kind
from riskbrief.analysis.settings import DoubtSettings, Money
from riskbrief.report.sources.request import DataSettings, Location, Name, Section

Field = Literal[
    "instrument", "quantity", "value", "weight", "currency", "kind", "multiplier", "duration", "group", "proxy", "date"
]
Currency = Annotated[str, Meta(pattern=r"^[A-Z]{3}\Z")]


class BookSettings(Section, frozen=True, kw_only=True):
    nav: Annotated[
        Money | None,
        Meta(description="Net asset value, which weights need; the holdings' sum by default", examples=[10_000_000]),
    ] = None
    prices: Annotated[
        tuple[Location, ...], Meta(description="More files or folders of prices", examples=[["bonds.csv"]])
    ] = ()
    fred: Annotated[
        tuple[Name, ...], Meta(description="Prices or yields to fetch from FRED", examples=[["SP500", "DGS10"]])
    ] = ()
    fx_base: Annotated[
        Currency | None,
        Meta(description="For rates headed by one currency each: they are units per this one", examples=["USD"]),
    ] = None
    sheet: Annotated[Name | None, Meta(description="Sheet of the holdings workbook", examples=["Holdings"])] = None
    columns: Annotated[
        dict[Field, str],
        Meta(description='Headings of the holdings file; "" ignores a column', examples=[{"instrument": "ISIN"}]),
    ] = field(default_factory=dict)
    symbols: Annotated[
        dict[str, Name], Meta(description="The name of an instrument in the prices", examples=[{"BRKB": "BRK-B"}])
    ] = field(default_factory=dict)
    proxies: Annotated[
        dict[str, Name], Meta(description="Prices that stand in for an instrument's", examples=[{"ARM": "QQQ"}])
    ] = field(default_factory=dict)
    kinds: Annotated[
        dict[str, Kind], Meta(description="Kinds that the file does not give", examples=[{"MMF": "cash"}])
    ] = field(default_factory=dict)
    currencies: Annotated[
        dict[str, Name], Meta(description="Currencies that the file does not give", examples=[{"VOD.L": "GBp"}])
    ] = field(default_factory=dict)
    multipliers: Annotated[
        dict[str, Annotated[float, Meta(gt=0, le=1e12)]],
        Meta(description="Multipliers that the file does not give", examples=[{"ES": 50}]),
    ] = field(default_factory=dict)
    exclude: Annotated[
        tuple[str, ...], Meta(description="Instruments to leave out; page one says so", examples=[["WARRANT1"]])
    ] = ()
    doubts: Annotated[
        dict[str, DoubtSettings],
        Meta(description="As [doubts], for each instrument's prices", examples=[{"META": {"real": ["2022-02-03"]}}]),
    ] = field(default_factory=dict)
    actual_pnl: Annotated[
        Location | None, Meta(description="File of each day's actual profit and loss", examples=["pnl.csv"])
    ] = None
    actual_pnl_column: Annotated[Name | None, Meta(description="Its column, if several", examples=["Net P&L"])] = None
    proxy_residual: Annotated[
        float, Meta(gt=0, le=10, description="Own risk of a holding known only by its proxy, as a share of the proxy's")
    ] = 0.5


def price_paths(data: DataSettings, book: BookSettings) -> list[Path]:
    return [Path(each) for each in dict.fromkeys((data.prices, *book.prices)) if each]


def rates_from_fred(data: DataSettings) -> bool:
    return (data.fx or "").lower() == "fred"
