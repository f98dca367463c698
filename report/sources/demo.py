"""Real history that needs no network: the S&P 500 and twenty of its stocks, as bundled with skfolio."""

import csv
import gzip
from datetime import date
from importlib.util import find_spec
from pathlib import Path

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.inputs import Panel, Prices, Source
from riskbrief.report.sources.series import Series

PANEL_START = date(2007, 12, 1)  # the panel study trains from 2008, and its inputs look back a few days
PANEL_SOURCE = Source(kind="demo", name="skfolio", title="20 stocks of the S&P 500")
BOOK_SOURCE = Source(kind="demo", name="skfolio", title="The S&P 500 and 20 of its stocks")
DEMO_HOLDINGS = Source(kind="demo", name="demo_holdings.csv", title="A hedged book of US shares")
BOOK_HOLDINGS = Path(__file__).parent / "book" / "demo_holdings.csv"


def demo_closes() -> Series:
    _, dates, (closes,) = _bundled("sp500_index.csv.gz", date.min)
    source = Source(kind="demo", name="skfolio", title="S&P 500", owner="S&P Dow Jones Indices LLC")
    return Series(source, Prices(dates, closes))


def demo_panel(start: date = PANEL_START) -> Panel:
    names, dates, columns = _bundled("sp500_dataset.csv.gz", start)
    return Panel(dates, dict(zip(names, columns, strict=True)))


def demo_book_prices() -> dict[str, Prices]:
    names, dates, columns = _bundled("sp500_dataset.csv.gz", date.min)
    stocks = {name: Prices(dates, closes) for name, closes in zip(names, columns, strict=True)}
    return stocks | {"SP500": demo_closes().prices}


def _bundled(name: str, start: date) -> tuple[list[str], tuple[date, ...], list[tuple[float, ...]]]:
    with gzip.open(_path(name), "rt", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    days, *columns = zip(*(row for row in rows if date.fromisoformat(row[0]) >= start), strict=True)
    return header[1:], tuple(map(date.fromisoformat, days)), [tuple(map(float, column)) for column in columns]


def _path(name: str) -> Path:
    package = find_spec("skfolio")  # importing it would take seconds
    if package is None or package.origin is None:
        raise InputError("--demo needs the data that comes with skfolio, riskbrief's demo extra: pip install skfolio")
    path = Path(package.origin).parent / "datasets" / "data" / name
    if not path.is_file():
        raise InputError(f"--demo needs {name}, which this version of skfolio does not include")
    return path
