"""Turn the rows of a holdings file into positions, one for each instrument."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast, get_args

from msgspec.structs import replace

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.holdings import Kind, Position
from riskbrief.report.sources.book.currencies import KNOWN_CURRENCIES
from riskbrief.report.sources.book.holdings import Row
from riskbrief.report.sources.book.problems import Problems
from riskbrief.report.sources.book.settings import BookSettings

PENCE = ("GBp", "GBX", "GBx", "gbx")
LARGEST_AMOUNT = 1e18
# What exports call each kind. The first that matches counts.
_KINDS = {
    "option": r"\b(options?|warrants?|swaps?|swaptions?|forwards?|puts?|calls?|fx)\b",
    "future": r"\bfutures?\b",
    "cash": r"\b(cash|money market)\b",
    "yield": r"^yield$",
    "security": r"\b(securit|equit|stock|share|etf|fund|bond|fixed income|index|reit|adr|common|preferred)",
}
# Brokers file options under other kinds, so they are also known by their symbols.
_OPTION_SYMBOL = re.compile(r".* \d\d/\d\d/\d{2,4} [\d.]+ [CP]|-?[A-Z]{1,6} *\d{6}[CP]\d[\d.]*")
_CASH_NAME = re.compile(r"US DOLLARS?|[A-Z]{3} CASH|CASH (&|AND) CASH (INVESTMENTS|EQUIVALENTS)", re.IGNORECASE)


@dataclass(frozen=True)
class Holding:
    """A position before its prices are looked up."""

    position: Position
    place: str
    excluded: bool
    linear: bool  # false for an option or the like, whose own prices say little about its risk

    @property
    def label(self) -> str:
        return f"{self.position.instrument} ({self.place})"


def _currency(row: Row, settings: BookSettings) -> str:
    """Cash that is named after a currency needs no other word for it."""
    named = row.instrument.upper().replace("CASH", "").strip(" _-()")
    implied = named if named in KNOWN_CURRENCIES and _kind(row, settings) == "cash" else ""
    return settings.currencies.get(row.instrument) or row.texts.get("currency", implied)


def _code(currency: str) -> str:
    return "GBP" if currency in PENCE else currency.upper()


def currencies_of(rows: Sequence[Row], settings: BookSettings) -> set[str]:
    return {_code(_currency(row, settings)) for row in rows} - {""}


def reporting_currency(rows: Sequence[Row], settings: BookSettings, chosen: str | None) -> str:
    """Return the currency that was chosen, or else the only one that the holdings name, if they name any."""
    codes = sorted(currencies_of(rows, settings))
    if chosen is None and len(codes) > 1:
        raise InputError(f"the holdings are in {', '.join(codes)}; give --currency to choose the one to report in")
    return chosen or (codes[0] if codes else "")


def holdings_of(rows: Sequence[Row], settings: BookSettings, currency: str, problems: Problems) -> list[Holding]:
    """Return the holdings of one date in order of name. An instrument in several rows is summed."""
    by_name: dict[str, list[Holding]] = {}
    for row in rows:
        if holding := _holding(row, settings, currency, problems):
            by_name.setdefault(holding.position.instrument, []).append(holding)
    return [_summed(by_name[name], problems) for name in sorted(by_name)]


def _holding(row: Row, settings: BookSettings, reporting: str, problems: Problems) -> Holding | None:
    name, label = row.instrument, f"{row.instrument} ({row.place})"
    kind, written = _kind(row, settings), _currency(row, settings)
    currency = "" if _code(written) == reporting else _code(written)
    multiplier = settings.multipliers.get(name, row.numbers.get("multiplier"))
    quantity, value = _amounts(row, kind, settings.nav, foreign=bool(currency), multiplier=multiplier)
    position = Position(
        instrument=f"{name} {currency}" if kind == "cash" and currency not in name else name,
        kind=cast(Kind, kind if kind in get_args(Kind) else "security"),
        currency=currency,
        quantity=quantity,
        value=value,
        multiplier=(multiplier or 1.0) / (100 if written in PENCE else 1),
        duration=row.numbers.get("duration", 0.0) if kind == "yield" else 0.0,
        group=row.texts.get("group", ""),
        symbol="" if kind == "cash" else settings.symbols.get(name, name),
        proxy="" if kind == "cash" else settings.proxies.get(name) or row.texts.get("proxy", ""),
    )
    holding = Holding(position, row.place, name in settings.exclude, kind != "option")
    weighted = quantity is None and value is None and "weight" in row.numbers
    faults = {
        "No instrument is named": not name,
        "A weight needs the net asset value; set book.nav": weighted,
        "No quantity, value or weight; give one, or remove the row": quantity is None
        and value is None
        and not weighted,
        "The amount is too large to be real": max(abs(quantity or 0), abs(value or 0)) > LARGEST_AMOUNT,
        "The kind is none of security, future, cash and yield; correct it, or set book.kinds": kind == "unknown",
        "The currency is no ISO code such as USD": not re.fullmatch(r"([A-Z]{3})?", currency),
        "A multiplier must be above zero": multiplier is not None and multiplier <= 0,
        "A future held by quantity needs its multiplier; add that column, or set book.multipliers": (
            kind == "future" and value is None and quantity is not None and multiplier is None
        ),
        "A yield needs a value and a duration": kind == "yield" and (value is None or "duration" not in row.numbers),
    }
    found = [] if holding.excluded else [cause for cause, applies in faults.items() if applies]
    for cause in found:
        problems.add(cause, "every row" if weighted and "book.nav" in cause else label.strip())
    return None if found else holding


def _kind(row: Row, settings: BookSettings) -> str:
    if row.instrument in settings.kinds:
        return settings.kinds[row.instrument]
    if _OPTION_SYMBOL.fullmatch(row.instrument):
        return "option"
    if written := row.texts.get("kind"):
        return next((kind for kind, words in _KINDS.items() if re.search(words, written, re.IGNORECASE)), "unknown")
    return "cash" if _CASH_NAME.fullmatch(row.instrument) else "security"


def _amounts(
    row: Row, kind: str, nav: float | None, *, foreign: bool, multiplier: float | None
) -> tuple[float | None, float | None]:
    """Return the quantity and the value. Exports differ on the currency of a value, so abroad the quantity counts."""
    quantity, value = row.numbers.get("quantity"), row.numbers.get("value")
    if kind == "future":  # beside a quantity, a future's market value is its margin or nothing
        value = row.numbers.get("notional", value if quantity is None else None)
    if foreign and quantity is not None and kind != "yield" and (kind != "future" or multiplier):
        return quantity, None
    if quantity is None and value is None:
        value = row.numbers["weight"] * nav if nav and "weight" in row.numbers else row.numbers.get("notional")
    if quantity is not None and value is not None:  # some exports give a short's value without its sign
        value = -abs(value) if quantity < 0 else value
    return quantity, value


def _summed(holdings: list[Holding], problems: Problems) -> Holding:
    first, positions = holdings[0], [holding.position for holding in holdings]
    if len(holdings) == 1:
        return first

    def total(amounts: list[float | None]) -> float | None:
        return None if None in amounts else math.fsum(cast(list[float], amounts))

    quantity, value = total([each.quantity for each in positions]), total([each.value for each in positions])
    label = f"{first.position.instrument} ({', '.join(each.place for each in holdings)})"
    terms = {(each.kind, each.currency, each.multiplier, each.duration) for each in positions}
    proxies = {each.proxy for each in positions} - {""}
    if not first.excluded and (len(terms) > 1 or len(proxies) > 1):
        problems.add("One instrument has rows of different kinds, currencies, multipliers, durations or proxies", label)
    elif not first.excluded and quantity is None and value is None:
        problems.add("One instrument is held by quantity in one row and by value in another; use one of them", label)
    group = " / ".join(sorted({each.group for each in positions} - {""}))
    position = replace(first.position, quantity=quantity, value=value, group=group, proxy=min(proxies, default=""))
    return Holding(position, first.place, first.excluded, first.linear)
