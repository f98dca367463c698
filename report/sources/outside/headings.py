"""What the headings of a table of forecasts mean."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.outside_inputs import ColumnUse
from riskbrief.report.sources.files.cells import shown
from riskbrief.report.sources.files.words import names_a_date
from riskbrief.report.sources.outside.options import BacktestOptions


def _word(pattern: str) -> re.Pattern[str]:
    """An underscore or a digit ends a word here, which it does not for `\\b`."""
    return re.compile(rf"(?<![^\W\d_])(?:{pattern})(?![^\W\d_])", re.IGNORECASE)


CURRENCIES = frozenset({"usd", "eur", "gbp", "jpy", "chf", "cad", "aud", "cny", "hkd", "sek", "nok"})

_MEASURE = _word(
    r"(?P<es>es|etl|[ct]-?var|(?:expected.?)?shortfall|conditional.?va(?:r|lue.?at.?risk))|var|value.?at.?risk"
)
_PNL = _word(r"pnl|p ?[&/_]? ?l|p and l|profit(?:.{0,5}loss)?|reali[sz]ed|returns?|loss(?:es)?")
_LOSS = _word("loss(?:es)?")
_NOT_A_FIGURE = _word(
    r"limits?|breach\w*|exce[epds]\w*|hits?|flag|usage|utili[sz]ation|change|ratio|date|cum\w*|[ymq]td|p.loss|level"
)
_DAYS = re.compile(r"(?<![^\W_])(\d+|one|ten)[ _-]?(?:d|days?)(?![^\W\d_])", re.IGNORECASE)
_LONGER = _word("week(?:ly)?|month(?:ly)?|annual(?:i[sz]ed)?")
_END = r"(?!\d|[.,]\d) ?(?:%|pct|pc)?"
_LEVEL_NEXT = re.compile(rf"[\W_]*?(?:0[.,])?(9\d(?:[.,p]?\d\d?|(?<=9[79])_[59])?){_END}", re.IGNORECASE)
_LEVEL_ELSEWHERE = re.compile(rf"(?<![^\W_])(?:0[.,])?(90|95|97[.,_]?5|99(?:[.,_]?[59])?){_END}", re.IGNORECASE)
_TAIL = re.compile(r"[\W_]*?(?:(10|[0-5](?:[.,]\d\d?)?) ?%|(0[.,]0\d{1,3}|0[.,]10?)(?!\d))")  # "1%" or "0.01"
_SCALES = "pct|percent|bps?|'?000s?|k|m|mm|mn|bn|thousands?|millions?"
_UNIT = re.compile(rf"[%$€£¥]|(?<![^\W_])(?:{_SCALES}|{'|'.join(sorted(CURRENCIES))})(?![^\W_])", re.IGNORECASE)
_DOCUMENTED = re.compile(r"(?:.+[ _.-])?(?:var|es)[ _]?9\d{1,3}(?:[ _.-].+)?", re.IGNORECASE)
_CURRENCY_SIGNS = {"$": "usd", "€": "eur", "£": "gbp", "¥": "jpy"}
_MOST_LISTED = 12


class Heading(NamedTuple):
    """A heading that names a VaR or an ES."""

    kind: Literal["var", "es"]
    level: str | None  # the digits of the confidence: "975" for 97.5%
    model: str


def key_of(heading: str) -> str:
    return re.sub(r"[\s_-]+", "_", heading.strip().casefold())


def units_in(text: str) -> frozenset[str]:
    """The units that a heading or a cell states. The per-cent sign of a confidence level is none."""
    rest = re.sub(r"(?i)\d ?(?:%|pct)", " ", text) if _MEASURE.search(text) else text
    return frozenset(_CURRENCY_SIGNS.get(unit, unit.casefold()) for unit in _UNIT.findall(rest))


def is_longer_than_a_day(heading: str) -> bool:
    return bool(_LONGER.search(heading)) or any(days.lower() not in ("1", "one") for days in _DAYS.findall(heading))


def forecast_heading(heading: str) -> Heading | None:
    """Read "var_975", "Vendor VaR 99% 1d (USD)" or "es_975_garch". None for a limit, a flag or a longer horizon."""
    text = _DAYS.sub(" ", re.sub(r"(?<=[a-z])(?=VaR|ES(?![A-Za-z]))|(?<=\d)(?=1[dD]\b)", " ", heading))
    found = list(_MEASURE.finditer(text))
    if not found or _NOT_A_FIGURE.search(text) or is_longer_than_a_day(heading):
        return None
    measure = next((each for each in found if _LEVEL_NEXT.match(text, each.end())), found[0])
    before, after = text[: measure.start()], text[measure.end() :]
    digits: str | None
    if level := _LEVEL_NEXT.match(after):
        rest = f"{before} {after[level.end() :]}"
        digits = _digits(level[1])
    elif level := _LEVEL_ELSEWHERE.search(rest := f"{before} {after}"):
        rest = f"{rest[: level.start()]} {rest[level.end() :]}"
        digits = _digits(level[1])
    elif tail := _TAIL.match(after):
        rest = f"{before} {after[tail.end() :]}"
        per_cent = float((tail[1] or tail[2]).replace(",", ".")) * (1 if tail[1] else 100)
        digits = _digits(f"{100 - per_cent:.2f}") if per_cent else None
    else:  # the 1 of var_1 may be a level, so it names no model
        rest, digits = re.sub(r"(?<![^\W_])\d+(?![^\W_])", " ", rest), None
    return Heading("es" if measure["es"] else "var", digits, model_name(_UNIT.sub(" ", rest)))


def _digits(level: str) -> str:
    digits = re.sub(r"\D", "", level)
    return digits[:2] + digits[2:].rstrip("0")


def model_name(text: str) -> str:
    return " ".join(re.sub(r"[()\[\]]", " ", text).split()).strip(" _.,:;/|-")[:40]


def holds_losses(heading: str) -> bool:
    """Whether a column of outcomes is named for losses alone, so that a positive number may be one."""
    return bool(_LOSS.search(heading)) and not _PNL.search(_LOSS.sub("", heading))


def listed(headings: Sequence[str]) -> str:
    more = len(headings) - _MOST_LISTED
    return ", ".join(map(shown, headings[:_MOST_LISTED])) + (f" and {more} more" if more > 0 else "")


def named(headings: Sequence[str], wanted: str, option: str) -> str:
    found = [each for each in headings if each == wanted] or [
        each for each in headings if key_of(each) == key_of(wanted)
    ]
    if len(found) > 1:
        raise InputError(f"several columns are named {shown(wanted)}; give each its own heading")
    if not found:
        raise InputError(f"it has no values under {shown(wanted)}; choose with {option} from {listed(headings)}")
    return found[0]


def pnl_heading(headings: Sequence[str], wanted: str | None, option: str = "--pnl-column") -> str:
    """The column of profit and loss: the one asked for, or the only one that is named so."""
    if wanted is None:
        found = [each for each in headings if _PNL.search(each)]
        found = [each for each in found if not (_NOT_A_FIGURE.search(each) or _MEASURE.search(each))]
        found = [each for each in found if not is_longer_than_a_day(each)]
        if len(set(found)) != 1:
            problem = "several columns may hold the day's profit and loss" if found else "it has no column named pnl"
            raise InputError(f"{problem}; choose with {option} from {listed(found or headings)}")
        wanted = found[0]
    return named(headings, wanted, option)


def column_uses(headings: Sequence[str], options: BacktestOptions) -> list[ColumnUse]:
    """The use of each column. The first holds dates. A forecast whose level is not known has a bare kind as measure."""
    first, *others = headings
    pnl = pnl_heading(others, options.pnl_column)
    only = named(others, options.var_column, "--var-column") if options.var_column else None
    target = next((each for each in others if key_of(each) == "target_date"), None)
    uses, forecasts = [ColumnUse(first, "made_on" if target else "date")], _forecasts(others, only)
    for heading in others:
        if heading in (pnl, target):
            uses.append(ColumnUse(heading, "pnl" if heading == pnl else "date"))
        elif key_of(heading) == "model":
            uses.append(ColumnUse(heading, "model"))
        elif found := forecasts.get(heading):
            level = found.level or (options.level and _digits(f"{options.level:.2f}"))
            uses.append(ColumnUse(heading, "forecast", found.model, f"{found.kind}_{level}" if level else found.kind))
        else:
            uses.append(ColumnUse(heading, "ignored"))
    _check_distinct(uses)
    if not any(use.measure.startswith("var") for use in uses):
        raise InputError(
            f"it has no column of one-day VaR, such as var_99; choose with --var-column from {listed(others)}"
        )
    return uses


def _forecasts(headings: Sequence[str], only: str | None) -> dict[str, Heading]:
    if only:
        return {only: found if (found := forecast_heading(only)) and found.kind == "var" else Heading("var", None, "")}
    meant = {heading: found for heading in headings if (found := forecast_heading(heading))}
    # --level then speaks of the VaR. An ES beside it is as likely to have another level, so it is left out.
    has_bare_var = any(each.kind == "var" and not each.level for each in meant.values())
    return {heading: each for heading, each in meant.items() if each.level or each.kind == "var" or not has_bare_var}


def _check_distinct(uses: list[ColumnUse]) -> None:
    seen: dict[tuple[str, str, str], ColumnUse] = {}
    for use in uses:
        other = seen.setdefault((use.role, use.model.casefold(), use.measure), use)
        if other is not use and use.role != "ignored":
            raise InputError(
                f"the columns {shown(other.heading)} and {shown(use.heading)} seem to name the same thing; "
                "give each its level and its model, as in var_95 and new_var_99, or choose with --var-column"
            )


def states_timing(uses: Sequence[ColumnUse]) -> bool:
    """Whether the headings settle that each row's VaR is for the day of its profit and loss."""
    by_role = {use.role: key_of(use.heading) for use in uses}
    if by_role["date"] == "target_date":
        return True
    has_other_dates = any(names_a_date(use.heading) for use in uses if use.role == "ignored")
    documented = all(_DOCUMENTED.fullmatch(use.heading) for use in uses if use.role == "forecast")
    return (by_role["date"], by_role["pnl"]) == ("date", "pnl") and documented and not has_other_dates
