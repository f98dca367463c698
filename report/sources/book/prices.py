"""The closes of many instruments, from a wide file, a long file or a folder with a file for each."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TypeVar

import numpy as np

from riskbrief.analysis.book.packing import Closes
from riskbrief.analysis.errors import InputError
from riskbrief.analysis.inputs import Prices
from riskbrief.analysis.market import as_dates
from riskbrief.report.sources.book import limits, plain
from riskbrief.report.sources.book.paths import files_in
from riskbrief.report.sources.files.read import read_assets
from riskbrief.report.sources.files.words import Role, role_of
from riskbrief.report.sources.request import DataSettings

T = TypeVar("T")

MOST_FIELDS = 100  # that a file could have for one instrument
# A file with no other headings than these states no split or payout, so its closes need no more than reading.
_PLAIN_FIELDS = {"open", "high", "low", "close", "adj close", "volume"}


def as_closes(prices: Prices) -> Closes:
    return Closes(as_dates(prices.dates), np.array(prices.closes))


def by_symbol(named: Mapping[str, T], symbols: Collection[str]) -> dict[str, T]:
    """Look symbols up by their exact spelling, or else in any case."""
    folded = {name.casefold(): each for name, each in named.items()} | dict(named)
    keys = {symbol: symbol if symbol in named else symbol.casefold() for symbol in symbols}
    return {symbol: folded[key] for symbol, key in keys.items() if key in folded}


def read_closes(path: Path, symbols: Collection[str], options: DataSettings) -> dict[str, Closes]:
    """Return the closes of those symbols that a file or folder has. A file of one instrument is named after it."""
    if path.is_dir():
        files = by_symbol({file.stem: file for file in files_in(path)}, symbols)
        return {symbol: _read_one(file, options) for symbol, file in files.items()}
    columns = read_columns(path, options, symbols)
    if len(columns) == 1 and not by_symbol(columns, symbols):
        columns = {path.stem: next(iter(columns.values()))}
    return by_symbol(columns, symbols)


def read_columns(path: Path, options: DataSettings, symbols: Collection[str] = ()) -> dict[str, Closes]:
    """Return the series in a file by name: all of them, or at least those of the symbols."""
    headings, found = _plain_headings(path, options), None
    wanted = sorted(set(by_symbol({name: at for at, name in enumerate(headings) if at}, symbols).values()))
    if columns := plain.long_columns(headings):
        found = plain.read_long(path, columns)
    elif wanted and not {"open", "high"} <= {heading.lower() for heading in headings}:
        found = plain.read_wide(path, headings, wanted)
    elif symbols and len(headings) > MOST_FIELDS and all(role_of(each) > Role.CLOSE for each in headings):
        return {}  # each heading is an instrument, and none is wanted
    if found is None:
        found = {name: as_closes(prices) for name, prices in read_assets(path, options).items()}
    return found


def _read_one(path: Path, options: DataSettings) -> Closes:
    headings = _plain_headings(path, options)
    fields = {heading.lower() for heading in headings[1:]}
    if not options.column and (fields == {path.stem.lower()} or (fields and fields <= _PLAIN_FIELDS)):
        column = min(range(1, len(headings)), key=lambda at: role_of(headings[at]))
        is_close = role_of(headings[column]) <= Role.CLOSE or len(fields) == 1
        if is_close and (found := plain.read_wide(path, headings, [column])):
            return found[headings[column]]
    named = read_assets(path, options)
    if len(named) > 1 and not (named := by_symbol(named, [path.stem])):
        raise InputError(f"{path} holds several instruments; in a folder, each file holds the one it is named after")
    return as_closes(next(iter(named.values())))


def _plain_headings(path: Path, options: DataSettings) -> list[str]:
    if path.stat().st_size > limits.MAX_PLAIN_BYTES:
        raise InputError(f"{path} is larger than {limits.MAX_PLAIN_BYTES // 10**6} MB, which is the limit")
    return [] if options.shift_days or options.asset_column or options.panel_column else plain.headings_of(path)
