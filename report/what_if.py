"""The effect of proposed trades on an edition of a book, in words. Nothing is written."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from riskbrief.analysis.book.earlier import as_valued
from riskbrief.analysis.errors import InputError
from riskbrief.analysis.what_if import what_if
from riskbrief.report.config import Config
from riskbrief.report.document.jinja import environment
from riskbrief.report.editions.edition import Edition
from riskbrief.report.sources.book.holdings import Row, read_holdings
from riskbrief.report.sources.book.market import LoadedMarket
from riskbrief.report.sources.book.trades import priced_trades, typed_trade
from riskbrief.report.sources.fred import Fred
from riskbrief.report.sources.load import fetch_unsaved


def what_if_text(
    edition: Edition,
    config: Config,
    prices: str | None,
    file: Path | None,
    typed: Mapping[str, Sequence[str]],
    closed: Sequence[str],
) -> str:
    inputs, results = edition.inputs, edition.results
    if inputs.book is None:
        raise InputError(f"{inputs.series} is a single series; whatif needs a book, which is built with --holdings")
    valued, data = as_valued(inputs.book, results), config.data
    values = {each.instrument: each.value or 0.0 for each in valued.positions}
    if absent := [name for name in closed if name not in values]:
        raise InputError(f"{inputs.series} does not hold {', '.join(absent)}; tables/positions.csv lists what it holds")
    rows = [typed_trade(column, text) for column, texts in typed.items() for text in texts]
    rows += [Row("--close", name, {}, {"value": -values[name]}, None) for name in dict.fromkeys(closed)]
    rows += read_holdings(file, data, replace(config.book, columns={}, sheet=None)) if file else []
    if prices:
        data = replace(data, prices=prices, demo=False, demo_book=False)
    market = LoadedMarket(data, config.book, lambda series: fetch_unsaved(Fred(config.fred), series))
    nav = results.chapters["summary"].values["nav"]
    assert isinstance(nav, float)
    book, trades = priced_trades(rows, inputs.book, valued, nav, market, config.book)
    found = what_if(replace(inputs, book=book), trades)
    return environment("text").get_template("what_if.txt.j2").render(r=results, w=found, edition=edition.name)
