"""What an edition has to tell: its figures as printed, and the events that alert-only recipients asked for."""

import datetime
from typing import Literal, NamedTuple

from riskbrief.analysis.results import Results
from riskbrief.report import formats
from riskbrief.report.delivery.record import Baseline, Figures
from riskbrief.report.editions.store import EditionStore

# Page one's numbers, and the decimals with which it prints them.
_DECIMALS = {
    **dict.fromkeys(("var_99", "es_975", "var_975", "var_95", "var_99_10d", "es_975_10d"), 2),
    **dict.fromkeys(("p_loss", "base_rate"), 1),
}


class Event(NamedTuple):
    date: datetime.date
    kind: Literal["exception", "limit", "zone"]
    zones: tuple[str, ...] = ()  # old and new


def zone_of(results: Results) -> str | None:
    return results.chapters["exceptions"].findings.get("zone")


def figures_of(results: Results) -> Figures:
    """A revision that changes any of these is worth a correction."""
    summary, style = results.chapters["summary"], results.settings.report
    rows = {row["measure"]: row for row in summary.tables["headline"].rows}
    figures = {name: formats.percent(rows[name]["value"], decimals) for name, decimals in _DECIMALS.items()}
    if style.position:
        figures |= {
            f"{name}_money": formats.money(rows[name]["money"], style.currency) for name in ("var_99", "es_975")
        }
    if style.limit:
        figures["limit"] = summary.findings["limit"]
    exception = "exception" if summary.findings["last_day"] == "exception" else "no exception"
    return figures | {"last_day": exception, "zone": zone_of(results) or formats.UNDEFINED}


def changes(old: Figures, new: Figures) -> list[tuple[str, str, str]]:
    """Each figure that differs, with its old and new value."""
    pairs = {name: (old.get(name, formats.UNDEFINED), new.get(name, formats.UNDEFINED)) for name in new | old}
    return [(name, was, now) for name, (was, now) in pairs.items() if was != now]


def first_baseline(store: EditionStore, date: datetime.date) -> Baseline | None:
    """Somebody who is new to the list starts from the edition before."""
    before = store.last_before(date)
    return Baseline(before.manifest.date, before.manifest.zone) if before else None


def _day_events(date: datetime.date, last_day: str, limit: str) -> set[Event]:
    found = {Event(date, "exception"): last_day == "exception", Event(date, "limit"): limit == "breached"}
    return {event for event, happened in found.items() if happened}


def _missed_events(results: Results, store: EditionStore, after: datetime.date) -> set[Event]:
    """From each day's own edition, or where it has none from the forecasts as recomputed."""
    events: set[Event] = set()
    for row in results.chapters["recent_days"].tables["recent_days"].rows:
        if not after < (date := datetime.date.fromisoformat(row["date"])) < results.date:
            continue
        if edition := store.on(date):
            findings = edition.manifest.findings
            events |= _day_events(date, findings["summary.last_day"], findings["summary.limit"])
        elif row["exception"]:
            events.add(Event(date, "exception"))
    return events


def events_since(before: Baseline | None, results: Results, store: EditionStore) -> list[Event]:
    findings, zone = results.chapters["summary"].findings, zone_of(results)
    events = _day_events(results.date, findings["last_day"], findings["limit"])
    if before:
        events |= _missed_events(results, store, before.date)
        if zone and before.zone and zone != before.zone:
            events.add(Event(results.date, "zone", (before.zone, zone)))
    return sorted(events)
