"""Load the book that the settings ask for. While its sources are unchanged, that needs no numpy and reads no prices."""

import datetime
import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.holdings import Book
from riskbrief.analysis.inputs import Source
from riskbrief.report.cache import Cache
from riskbrief.report.sources.book.currencies import fred_ids
from riskbrief.report.sources.book.holdings import Row, read_holdings
from riskbrief.report.sources.book.paths import digest_of
from riskbrief.report.sources.book.positions import currencies_of, reporting_currency
from riskbrief.report.sources.book.settings import BookSettings, price_paths, rates_from_fred
from riskbrief.report.sources.demo import BOOK_HOLDINGS, BOOK_SOURCE, DEMO_HOLDINGS
from riskbrief.report.sources.files.read import source_of
from riskbrief.report.sources.request import DataSettings
from riskbrief.report.sources.series import Series
from riskbrief.report.version import code_digest

if TYPE_CHECKING:
    from riskbrief.report.sources.book.market import LoadedMarket


@dataclass(frozen=True)
class LoadedBook:
    data: DataSettings
    settings: BookSettings
    rows: list[Row]
    from_fred: dict[str, Series]
    fetch: Callable[[str], Series]
    cache: Cache
    as_of: datetime.date | None  # the latest day that the run is about

    @cached_property
    def market(self) -> "LoadedMarket":
        from riskbrief.report.sources.book.market import LoadedMarket

        return LoadedMarket(self.data, self.settings, lambda series: self.from_fred.get(series) or self.fetch(series))

    def at(self, as_of: datetime.date | None) -> Book:
        """Return the checked book of the last close on or before `as_of`."""
        # A book has one entry in the cache, which each new day replaces, since an entry can be megabytes.
        key = "book-" + _digest(self.data.name, str(Path(self.data.holdings or "").absolute())).hex()
        made_from = _digest(self._contents, as_of)
        if (stored := self.cache.get(key)) and stored.startswith(made_from):
            return msgspec.msgpack.decode(stored[len(made_from) :], type=Book)
        from riskbrief.report.sources.book.assemble import assemble

        book = assemble(self.rows, self.market, self.data, self.settings, as_of)
        self.cache.put(key, made_from + msgspec.msgpack.encode(book))
        return book

    @cached_property
    def currency(self) -> str:
        return reporting_currency(self.rows, self.settings, self.data.currency)

    @property
    def dates(self) -> tuple[datetime.date, ...]:
        return self.at(self.as_of).dates

    @property
    def source(self) -> Source:
        """Where the holdings come from. The report is titled by the book's name, whatever the file is called today."""
        return DEMO_HOLDINGS if self.data.demo_book else source_of(Path(self.data.holdings or ""))

    def price_sources(self, last: datetime.date) -> tuple[Source, ...]:
        files = [BOOK_SOURCE] if self.data.demo_book else map(source_of, price_paths(self.data, self.settings))
        return (*files, *(self.from_fred[series.upper()].source_at(last) for series in self.settings.fred))

    def rate_sources(self, last: datetime.date) -> tuple[Source, ...]:
        prices = {series.upper() for series in self.settings.fred}
        fetched = tuple(each.source_at(last) for series, each in self.from_fred.items() if series not in prices)
        return fetched if rates_from_fred(self.data) or not self.data.fx else (source_of(Path(self.data.fx)),)

    @cached_property
    def _contents(self) -> bytes:
        rates = [Path(self.data.fx)] if self.data.fx and not rates_from_fred(self.data) else []
        files = [digest_of(path) for path in (*price_paths(self.data, self.settings), *rates)]
        return _digest(self.data, self.settings, self.rows, self.from_fred, files, code_digest())


def _digest(*parts: object) -> bytes:
    return hashlib.sha256(msgspec.msgpack.encode(parts)).digest()


def load_book(
    data: DataSettings,
    settings: BookSettings,
    fetch: Callable[[str], Series],
    cache: Cache,
    as_of: datetime.date | None = None,
) -> LoadedBook:
    """Read the holdings, and fetch what the settings ask of FRED."""
    if not (data.demo_book or price_paths(data, settings) or settings.fred):
        raise InputError("--holdings needs prices: give --prices a file or folder, or list FRED ids in book.fred")
    rows = read_holdings(Path(data.holdings) if data.holdings else BOOK_HOLDINGS, data, settings)
    currencies = currencies_of(rows, settings) | ({data.currency} if data.currency else set())
    rates = fred_ids(currencies) if rates_from_fred(data) and len(currencies) > 1 else []
    from_fred = {series: fetch(series) for series in (*map(str.upper, settings.fred), *rates)}
    return LoadedBook(data, settings, rows, from_fred, fetch, cache, as_of)
