"""Whether a series is a price level, as far as FRED's units or its id can tell."""

import re

from riskbrief.analysis.errors import InputError

_LEVEL = re.compile(r"index|dollar| to one | per ", re.IGNORECASE)
_NOT_LEVEL = re.compile(r"percent|change|\blog\b|illions of|thousands of", re.IGNORECASE)
# A CSV file carries no units, so FRED's best-known rates and its suffixes for transformed series are known by name.
_RATE_ID = re.compile(
    r"DGS\d+(MO)?|DTB\d+(WK|YR)?|DFII\d+|DFF|EFFR|OBFR|SOFR(\d+DAYAVG)?|IORB|DPRIME|DAAA|DBAA|[AB]AA10Y|TEDRATE"
    r"|T\d+Y(\d+[YM]|IE|IFR|FF)|BAML[CH]\dA\w*(?<!TRIV)|\w+_(PCH|PC1|PCA|CHG|CH1|CCH|CCA|LOG)"
)


def check_price_level(name: str, units: str | None) -> None:
    if units is None:
        if _RATE_ID.fullmatch(name):
            raise InputError(f"{name} is FRED's name for a yield, rate or change, not a price level")
    elif _NOT_LEVEL.search(units) or not _LEVEL.search(units):
        raise InputError(f"FRED gives the units of {name} as {units[:60]!r}, which is not a price level")
