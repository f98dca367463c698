"""What an edition takes over about its limits from the edition before it."""

from itertools import pairwise

import msgspec

from riskbrief.analysis.measures import MAIN_VAR
from riskbrief.analysis.stress_settings import REPORT_LIMIT, Limit, LimitDay
from riskbrief.report.editions.edition import Edition
from riskbrief.report.editions.store import EditionStore

MOST_EDITIONS_READ = 300


def limit_days_until(edition: Edition, store: EditionStore) -> tuple[LimitDay, ...]:
    """Each edition carries the record so far. Those of release 0.1 do not, so theirs is gathered once."""
    if not (edition.manifest.settings.report.limit or edition.manifest.settings.limit):
        return ()
    if limits := edition.results.chapters.get("limits"):
        return msgspec.convert(limits.tables["limit_history"].rows, tuple[LimitDay, ...])
    newest = {name[:10]: name for name in store.names() if name[:10] <= str(edition.manifest.date)}
    prices = edition.inputs.prices
    moves = dict(zip(prices.dates[1:], (close / before - 1 for before, close in pairwise(prices.closes)), strict=True))
    days: list[LimitDay] = []
    for name in reversed(list(newest.values())[-MOST_EDITIONS_READ:]):
        if not (day := _as_reported(Edition(store.folder / name))):
            break
        days.append(msgspec.structs.replace(day, day_pnl=moves.get(day.date, 0) * day.size))
    return tuple(reversed(days))


def _as_reported(edition: Edition) -> LimitDay | None:
    manifest, report = edition.manifest, edition.manifest.settings.report
    if not (report.limit and report.position):
        return None
    use = manifest.limit_used or msgspec.convert(edition.results.chapters["summary"].values["limit_used"], float)
    return LimitDay(
        date=manifest.date,
        limit=REPORT_LIMIT,
        amount=use * report.limit,
        allowed=report.limit,
        use=use,
        basis="backfilled" if manifest.backfilled else "reported",
        subject=Limit(name=REPORT_LIMIT, measure=MAIN_VAR.name, money=report.limit).subject,
        level=report.limit,
        size=report.position,
    )
