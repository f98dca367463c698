"""Which two currencies an exchange rate relates, and which way round. The direction is never guessed."""

import re
from typing import NamedTuple


class Pair(NamedTuple):
    """The rate is the number of units of `quote` that one unit of `base` buys."""

    base: str
    quote: str


# FRED's daily rates: four are in dollars per unit, and the others in units per dollar.
_IN_DOLLARS = {"EUR": "EU", "GBP": "UK", "AUD": "AL", "NZD": "NZ"}
_PER_DOLLAR = {
    **{"BRL": "BZ", "CAD": "CA", "CHF": "SZ", "CNY": "CH", "DKK": "DN", "HKD": "HK", "INR": "IN", "JPY": "JP"},
    **{"KRW": "KO", "LKR": "SL", "MXN": "MX", "MYR": "MA", "NOK": "NO", "SEK": "SD", "SGD": "SI", "THB": "TH"},
    **{"TWD": "TA", "ZAR": "SF"},
}
FRED_RATES = {f"DEXUS{letters}": Pair(code, "USD") for code, letters in _IN_DOLLARS.items()} | {
    f"DEX{letters}US": Pair("USD", code) for code, letters in _PER_DOLLAR.items()
}
KNOWN_CURRENCIES = {"USD", "CZK", "HUF", "IDR", "ILS", "ISK", "PHP", "PLN", "RON", "TRY", *_IN_DOLLARS, *_PER_DOLLAR}


def fred_ids(currencies: set[str]) -> list[str]:
    """Return the series that relate the currencies to the dollar, as far as FRED has them."""
    return [series for series, pair in FRED_RATES.items() if set(pair) - {"USD"} <= currencies]


def pair_of(heading: str, base: str | None) -> Pair | None:
    """Read a heading such as DEXUSEU, EURUSD, EUR/USD, "USD per EUR", or USD where the base is known."""
    heading = heading.upper()
    if match := re.fullmatch(r"([A-Z]{3}) PER ([A-Z]{3})", heading):
        return Pair(match[2], match[1])
    if match := re.fullmatch(r"([A-Z]{3})/?([A-Z]{3})(=X)?", heading):
        return Pair(match[1], match[2])
    return Pair(base, heading) if base and re.fullmatch(r"[A-Z]{3}", heading) else FRED_RATES.get(heading)
