"""The whole difference between two editions: the shape of `diff.json`."""

import datetime
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec import Struct

from riskbrief.analysis.changes.book import BookChange, Printed, book_change
from riskbrief.analysis.changes.causes import Move, moves
from riskbrief.analysis.changes.cells import SMALL, TableChange, table_changes
from riskbrief.analysis.changes.data import DataChange, data_change
from riskbrief.analysis.changes.flips import Flip, flips
from riskbrief.analysis.changes.value import Convert, converted
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.inputs import Inputs, Previous, previous_of
from riskbrief.analysis.measures import HEADLINE_NUMBERS, MEASURES
from riskbrief.analysis.position import money_lost, share_of_value
from riskbrief.analysis.results import Chapter, Results, all_findings
from riskbrief.analysis.same_asset import same_asset
from riskbrief.analysis.stress_settings import REPORT_LIMIT

SCHEMA_VERSION = 1

# They describe the edition before, not this one.
LEFT_OUT = ("since", "changes")
_DESCRIPTION = ("series", "source", "implied_source", "panel_source", "calendar", "stale_days", "backfilled")


@dataclass(frozen=True)
class Side:
    """One of the two editions."""

    name: str
    inputs: Inputs
    results: Results
    made_with: Mapping[str, str]  # tool versions, and digests of the user's templates and logo

    @property
    def chapters(self) -> dict[str, Chapter]:
        return {name: chapter for name, chapter in self.results.chapters.items() if name not in LEFT_OUT}


class Heading(Struct, frozen=True):
    name: str
    series: str
    first_date: datetime.date
    date: datetime.date
    target_date: datetime.date
    demo: bool


class Entry(Struct, frozen=True):
    """A setting or a version that changed. None stands for one that is not set."""

    name: str
    old: Any
    new: Any


class Diff(Struct, frozen=True, kw_only=True):
    schema_version: int
    old: Heading
    new: Heading
    differ: bool
    same_asset: bool
    flips: list[Flip]
    headline: dict[str, Move]
    closes: DataChange
    implied: DataChange
    settings: list[Entry]  # with the sources, and whether the edition was stale or backfilled
    made_with: list[Entry]  # these alone do not make two editions differ
    small: float
    tables: list[TableChange]
    unchanged_tables: int
    book: BookChange | None = None  # for a book, whose headline numbers are in money
    # A series' VaR and ES as shares of value, and in money where both editions have a position in one currency.
    of_value: dict[str, Move] = {}
    in_money: dict[str, Move] = {}
    limits: list[Entry] = []  # each limit whose use differs


def as_compared(inputs: Inputs, chapters: dict[str, Chapter]) -> Previous:
    """What an edition was made from, and what it printed."""
    printed = {name: chapters["summary"].values.get(name) for name in HEADLINE_NUMBERS}
    return previous_of(inputs, msgspec.convert(printed, dict[str, float | None]), all_findings(chapters))


def _flat(tree: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in tree.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{name}.")
        elif name in ("stress", "limit") and isinstance(value, list | tuple):
            yield from _flat({each["name"]: each | {"name": ""} for each in value}, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _description(results: Results) -> dict[str, Any]:
    """The day on which a source was retrieved moves with every close, and is left out."""
    tree = msgspec.to_builtins(results.settings) | msgspec.to_builtins({n: getattr(results, n) for n in _DESCRIPTION})
    return {name: value for name, value in _flat(tree) if not name.endswith(".retrieved") and value != ""}


def _entries(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[Entry]:
    return [Entry(name, old.get(name), new.get(name)) for name in {**new, **old} if old.get(name) != new.get(name)]


def _limit_uses(results: Results) -> dict[str, Any]:
    """Release 0.1 had one limit, and no chapter for it."""
    if limits := results.chapters.get("limits"):
        return {row["limit"]: row["use"] for row in limits.tables["limits"].rows}
    return {REPORT_LIMIT: results.chapters["summary"].values.get("limit_used")}


def _heading(side: Side) -> Heading:
    results, first = side.results, side.inputs.prices.dates[0]
    return Heading(side.name, results.series, first, results.date, results.target_date, results.source.kind == "demo")


def _converted(headline: Mapping[str, Move], convert: Convert, old: Side, new: Side) -> dict[str, Move]:
    held = old.results.settings.report.position, new.results.settings.report.position
    return {each.name: converted(headline[each.name], convert, *held) for each in MEASURES if each.name in headline}


def _have_positions(old: Side, new: Side) -> bool:
    before, after = old.results.settings.report, new.results.settings.report
    return bool(before.position and after.position) and before.currency == after.currency


def compare(old: Side, new: Side, fitter: Fitter) -> Diff:
    before, after = as_compared(old.inputs, old.chapters), as_compared(new.inputs, new.chapters)
    one_asset = same_asset(old.inputs, new.inputs)
    if one_asset is None:  # a build keeps one asset under one name, so the name decides
        one_asset = old.inputs.series == new.inputs.series
    flipped = flips(before.findings, after.findings, same_code=before.code == after.code)
    closes, implied = data_change(before.prices, after.prices), data_change(before.implied, after.implied)
    settings = _entries(_description(old.results), _description(new.results))
    tables = list(table_changes(old.chapters, new.chapters))
    book = None
    if old.inputs.book or new.inputs.book:
        headline, book = book_change(Printed(old.inputs, old.results, before), Printed(new.inputs, new.results, after))
    else:
        headline = moves(before, after, fitter, same_asset=one_asset)
    return Diff(
        schema_version=SCHEMA_VERSION,
        old=_heading(old),
        new=_heading(new),
        differ=any([flipped, closes, implied, settings, book and book.revised, *tables]),
        same_asset=one_asset,
        flips=flipped,
        headline=headline,
        closes=closes,
        implied=implied,
        settings=settings,
        limits=_entries(_limit_uses(old.results), _limit_uses(new.results)),
        made_with=_entries(old.made_with, new.made_with),
        small=SMALL,
        tables=[table for table in tables if table],
        unchanged_tables=sum(not table for table in tables),
        book=book,
        of_value={} if book else _converted(headline, share_of_value, old, new),
        in_money={} if book or not _have_positions(old, new) else _converted(headline, money_lost, old, new),
    )
