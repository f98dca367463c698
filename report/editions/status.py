"""Editions in words, for the terminal."""

import datetime

from riskbrief.report import clock, formats
from riskbrief.report.editions.index import catalogue
from riskbrief.report.editions.manifest import Summary
from riskbrief.report.editions.store import EditionStore
from riskbrief.report.sources.calendars import calendar_of

MOST_LISTED = 10


def marks(edition: Summary) -> list[str]:
    applies = {"demo": edition.demo, "backfilled": edition.backfilled, "stale": edition.stale_days}
    return [mark for mark in applies if applies[mark]]


def numbers_line(edition: Summary) -> str:
    headline = edition.headline
    return ", ".join(
        [
            f"VaR 99% {formats.percent(headline['var_99'], 2)}",
            f"ES 97.5% {formats.percent(headline['es_975'], 2)}",
            f"large loss {formats.percent(headline['p_loss'])}",
            f"backtest {edition.zone}" if edition.zone else "no backtest",
            *marks(edition),
        ]
    )


def headline_line(edition: Summary) -> str:
    return f"{edition.series}, close of {edition.date}, for {edition.target_date}: {numbers_line(edition)}"


def _freshness(store: EditionStore, today: datetime.date) -> str:
    latest = store.find(None)
    if today <= latest.manifest.target_date:
        return "up to date"
    inputs = latest.inputs
    behind = calendar_of(inputs.prices.dates, chosen=inputs.calendar).stale_days(inputs.prices.dates[-1], today)
    return f"stale: {formats.counted(behind, 'trading day')} behind {today}" if behind else "up to date"


def status_lines(store: EditionStore, today: datetime.date | None) -> list[str]:
    editions, names = catalogue(store), store.names()
    if names[-1] not in editions:
        return [f"{store.folder.name}: the latest edition, {names[-1]}, cannot be read"]
    latest, closes = editions[names[-1]], len({name[:10] for name in names})
    return [
        f"{latest.series}: latest close {latest.date}, {_freshness(store, today or clock.today())}",
        f"  {formats.counted(len(names), 'edition')} for {formats.counted(closes, 'close')} since {names[0][:10]}"
        f" in {store.folder}" + (f"; the last {MOST_LISTED}:" if len(names) > MOST_LISTED else ":"),
        *(f"  {name:<14} {numbers_line(editions[name])}" for name in list(editions)[-MOST_LISTED:]),
    ]
