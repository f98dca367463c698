"""Exchange rates from a file or from FRED, as the worth of each currency in the reporting currency."""

import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from riskbrief.analysis.book.packing import Closes
from riskbrief.analysis.errors import InputError
from riskbrief.report.sources.book.currencies import Pair, pair_of
from riskbrief.report.sources.book.prices import read_columns
from riskbrief.report.sources.request import DataSettings

# The ECB's file starts with the dollar, has no euro, and ends each line with a comma or lists dozens of currencies.
_ECB_HEADER = re.compile(rb"\W*Date\W+USD(?!.*EUR)((\W+[A-Z]{3})*, ?|\W+JPY(\W+[A-Z]{3}){20,}\W*)")
_OF_PRICES_ALONE = ("column", "sheet", "asset_column", "panel_column", "date_column", "shift_days")


def read_rates(path: Path, options: DataSettings, base: str | None) -> dict[Pair, Closes]:
    columns = read_columns(path, replace(options, **dict.fromkeys(_OF_PRICES_ALONE)))
    with path.open("rb") as file:
        is_ecb = _ECB_HEADER.fullmatch(file.readline(1000).rstrip(b"\r\n"))
    base = base or ("EUR" if is_ecb else None)
    rates = {pair: closes for heading, closes in columns.items() if (pair := pair_of(heading, base))}
    if not rates:
        raise InputError(
            f"{path}: which way round its rates are cannot be told. Head each column like EURUSD, for dollars per "
            'euro; or, if all are units per one currency, name that one, as in book.fx_base = "EUR"'
        )
    return rates


def worth_in(reporting: str, currency: str, rates: Mapping[Pair, Closes]) -> Closes | None:
    """Return the worth of one unit of a currency: from its own rate, or across one third currency on shared days."""
    if direct := _rate(Pair(currency, reporting), rates):
        return direct
    for third in sorted({code for pair in rates for code in pair}):
        first, second = _rate(Pair(currency, third), rates), _rate(Pair(third, reporting), rates)
        if first and second and len(dates := np.intersect1d(first.dates, second.dates)):
            return Closes(dates, first.on(dates) * second.on(dates))
    return None


def _rate(pair: Pair, rates: Mapping[Pair, Closes]) -> Closes | None:
    if inverse := pair not in rates and rates.get(Pair(pair.quote, pair.base)):
        return Closes(inverse.dates, 1 / np.where(inverse.values, inverse.values, -1))  # the checks refuse a zero
    return rates.get(pair)
