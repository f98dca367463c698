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
# The vendors' names for government yields and money-market rates, as whole words of a name or heading.
_YIELD_TICKER = re.compile(
    r"(?<![A-Z0-9])(USGG\d+(YR|M)|G(DBR|UKG|JGB|FRN|BTPGR|SPG|CAN|ACGB|SWISS)\d+(YR?)?|GT\d+ GOVT"
    r"|TM(UBMUSD|BMK[A-Z]{2}-)\d+[YM]|TNX|TYX|FVX|IRX|(US|DE|GB|JP|FR|IT|ES|CA|AU|CH|CN|IN|BR)\d\d?(YT?|MT)"
    r"|\d\d?Y?[A-Z]{2}Y[._]B|(LIBOR|EURIBOR)\w*|SONIA|ESTR)(?![A-Z0-9])"
)
_YIELD_WORD = re.compile(r"(?<!HIGH.)(?<!DIVIDEND.)(?<![A-Z])YIELDS?(?![A-Z])")  # those two name funds


def check_not_a_yield(name: str) -> None:
    """Refuse a series or file that has the name of a yield or rate."""
    if _RATE_ID.fullmatch(upper := name.upper()) or _YIELD_TICKER.search(upper) or _YIELD_WORD.search(upper):
        raise InputError(
            f"{name} is the name of a yield or rate, not of a price, and a bond loses when its yield rises; "
            "if these are prices, give them another name with --series"
        )


def check_price_level(name: str, units: str | None) -> None:
    if units is None:
        if _RATE_ID.fullmatch(name) or _YIELD_TICKER.search(name.upper()):
            raise InputError(f"{name} is the name of a yield, rate or change, not a price level")
    elif _NOT_LEVEL.search(units) or not _LEVEL.search(units):
        raise InputError(f"FRED gives the units of {name} as {units[:60]!r}, which is not a price level")
