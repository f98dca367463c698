"""Editions in words, for the terminal."""

import datetime
from functools import cache
from typing import Any

from riskbrief.report import clock, formats
from riskbrief.report.editions.edition import Edition
from riskbrief.report.editions.index import manifests
from riskbrief.report.editions.manifest import Summary
from riskbrief.report.editions.store import EditionStore
from riskbrief.report.sources.calendars import calendar_of

MOST_LISTED = 10


@cache
def _words() -> Any:
    from riskbrief.report.document.jinja import environment

    return environment("text").get_template("terminal.j2").module


def marks(edition: Summary) -> list[str]:
    applies = {"demo": edition.demo, "backfilled": edition.backfilled, "stale": edition.stale_days}
    return [mark for mark in applies if applies[mark]]


def numbers_line(edition: Summary) -> str:
    return str(_words().numbers(edition, marks(edition)))


def headline_line(edition: Summary) -> str:
    if edition.is_backtest:
        return f"{edition.series}, up to {edition.date}: {numbers_line(edition)}"
    return f"{edition.series}, close of {edition.date}, for {edition.target_date}: {numbers_line(edition)}"


def doubts_of(edition: Edition) -> dict[str, str]:
    """Each open doubt about the prices in words, by its date."""
    if edition.manifest.findings.get("data_checks.doubt") != "open":
        return {}
    doubts = edition.results.chapters["data_checks"].tables["doubts"].rows
    return {each["date"]: str(_words().doubt(edition.results, each)) for each in doubts}


def staleness(edition: Edition, late_days: int, as_of: datetime.date | None) -> str | None:
    """Why the edition's data is stale today, if it is. Build, send, status and the overview all ask this."""
    manifest, today = edition.manifest, as_of or clock.today()
    if manifest.demo or today <= manifest.target_date:
        return None
    inputs = edition.inputs
    behind = calendar_of(inputs.prices.dates, chosen=inputs.calendar).stale_days(manifest.date, today, late_days)
    return str(_words().stale(None if inputs.book else inputs.source, manifest.date, behind, today)) if behind else None


def listing(store: EditionStore) -> list[str]:
    """How many editions a series has, and the numbers of the last few."""
    names = store.names()
    editions = manifests(store, names[-MOST_LISTED:])
    closes = formats.counted(len({name[:10] for name in names}), "close")
    return [
        f"  {formats.counted(len(names), 'edition')} for {closes} since {names[0][:10]} in {store.folder}"
        + (f"; the last {MOST_LISTED}:" if len(names) > MOST_LISTED else ":"),
        *(f"  {name:<14} {numbers_line(edition)}" for name, edition in editions.items()),
    ]
