"""Closes and rates from files, folders and FRED, each read once."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from riskbrief.analysis.book.packing import Closes
from riskbrief.analysis.errors import InputError
from riskbrief.report.sources.book.currencies import FRED_RATES, Pair, fred_ids
from riskbrief.report.sources.book.prices import as_closes, by_symbol, read_closes
from riskbrief.report.sources.book.rates import read_rates, worth_in
from riskbrief.report.sources.book.settings import BookSettings, price_paths, rates_from_fred
from riskbrief.report.sources.demo import demo_book_prices
from riskbrief.report.sources.request import DataSettings
from riskbrief.report.sources.series import Series


@dataclass
class LoadedMarket:
    data: DataSettings
    settings: BookSettings
    fetch: Callable[[str], Series]
    found: dict[str, Closes | None] = field(default_factory=dict)

    def closes(self, symbols: Collection[str]) -> dict[str, Closes]:
        if unread := set(symbols) - self.found.keys():
            self.found |= dict.fromkeys(unread) | self._read(unread)
        return {symbol: closes for symbol in symbols if (closes := self.found[symbol])}

    def _read(self, symbols: Collection[str]) -> dict[str, Closes]:
        ids = by_symbol({series.upper(): series.upper() for series in self.settings.fred}, symbols)
        sources = {"FRED": {symbol: as_closes(self.fetch(series).prices) for symbol, series in ids.items()}}
        sources |= {str(path): read_closes(path, symbols, self.data) for path in price_paths(self.data, self.settings)}
        if self.data.demo_book:
            sources["the demo"] = {
                name: as_closes(each) for name, each in demo_book_prices().items() if name in symbols
            }
        places = {symbol: [name for name, found in sources.items() if symbol in found] for symbol in sorted(symbols)}
        if twice := [f"{symbol} ({' and '.join(names)})" for symbol, names in places.items() if len(names) > 1]:
            raise InputError(f"an instrument's prices must come from one source, but two have {', '.join(twice)}")
        return {symbol: closes for found in sources.values() for symbol, closes in found.items() if len(closes.dates)}

    def rates(self, reporting: str, currencies: Collection[str]) -> dict[str, Closes]:
        if rates_from_fred(self.data):
            ids = fred_ids({reporting, *currencies})
            pairs = {FRED_RATES[series]: as_closes(self.fetch(series).prices) for series in ids}
        else:
            pairs = self._rates_in_file
        return {code: worth for code in currencies if (worth := worth_in(reporting, code, pairs))}

    @cached_property
    def _rates_in_file(self) -> dict[Pair, Closes]:
        return read_rates(Path(self.data.fx), self.data, self.settings.fx_base) if self.data.fx else {}
