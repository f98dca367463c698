"""What an edition has to tell: its figures as printed, and the events that alert-only recipients asked for."""

import datetime
from typing import Any, Literal, NamedTuple

from riskbrief.analysis.measures import MAIN_ES, MAIN_VAR, MEASURES
from riskbrief.analysis.results import Results
from riskbrief.analysis.stress_settings import is_breach
from riskbrief.report import formats
from riskbrief.report.delivery.record import Baseline, Figures
from riskbrief.report.editions.store import EditionStore


class Event(NamedTuple):
    date: datetime.date
    kind: Literal["exception", "limit", "limit_ended", "limit_gone", "zone", "false_exception", "false_limit"]
    zones: tuple[str, ...] = ()  # old and new
    limit: str = ""  # its name; empty for an edition of release 0.1


def zone_of(results: Results) -> str | None:
    zone = results.chapters["summary"].findings["traffic_light"]
    return None if zone == "none" else zone


def figures_of(results: Results) -> Figures:
    """A revision that changes any of these is worth a correction."""
    summary, style = results.chapters["summary"], results.settings.report
    rows = {row["measure"]: row for row in summary.tables["headline"].rows}
    # Release 0.1 printed log returns, and its results hold no shares of value.
    figures = {name: formats.percent(row["value"]) for name, row in rows.items()}
    figures |= {
        x.name: formats.percent(rows[x.name].get("of_nav", rows[x.name]["value"]), 2)
        for x in MEASURES
        if x.name in rows
    }
    if results.kind == "book":
        figures = {name: formats.money(row["value"], str(summary.values["currency"])) for name, row in rows.items()}
    elif style.position:
        figures["var_99_money"] = formats.money(rows[MAIN_VAR.name]["money"], style.currency)
        figures["es_975_money"] = formats.money(rows[MAIN_ES.name]["money"], style.currency)
    if summary.findings["limit"] != "none":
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


def _recent_days(results: Results) -> dict[datetime.date, bool]:
    """Whether each of the last 250 days was an exception, as the traffic light counts it."""
    days = results.chapters["recent_days"].tables["recent_days"]
    return dict(zip(map(datetime.date.fromisoformat, days["date"]), days["exception"], strict=True))


def baseline_after(results: Results, before: Baseline | None) -> Baseline:
    """What a recipient knows once they have had all that is due of these results."""
    is_short, joined = results.settings.report.is_short, results.date - datetime.timedelta(1)
    if before:  # after a change of side, the new side's past exceptions are no news
        joined = (before.joined or before.date) if before.is_short == is_short else before.date
    exceptions = tuple(day for day, exception in _recent_days(results).items() if exception and day > joined)
    breached = results.chapters["summary"].findings["limit"] == "breached"
    return Baseline(results.date, zone_of(results), breached, joined, exceptions, is_short=is_short)


def events_since(before: Baseline | None, results: Results) -> list[Event]:
    """What has happened that a recipient at this baseline has not heard of."""
    now = baseline_after(results, before)
    events = [Event(day, "exception") for day in now.exceptions if not before or day not in before.exceptions]
    events += _limit_events(before, now, results)
    if before and now.zone and before.zone and now.zone != before.zone:
        events.append(Event(now.date, "zone", (before.zone, now.zone)))
    return sorted(events)


def _limit_rows(results: Results, table: str) -> list[dict[str, Any]]:
    limits = results.chapters.get("limits")
    return limits.tables[table].rows if limits else []


def _limit_events(before: Baseline | None, now: Baseline, results: Results) -> list[Event]:
    """Each breach that goes on, dated by its first day if that is news, and each that has ended since `before`."""
    told_until, events = before.date if before else now.date - datetime.timedelta(1), []
    breached = {row["limit"] for row in _limit_rows(results, "limits") if row["state"] == "breached"}
    for row in _limit_rows(results, "limit_breaches"):
        began, ended = (day and datetime.date.fromisoformat(day) for day in (row["began"], row["ended"]))
        if ended and ended > told_until:
            events.append(Event(ended, "limit_ended", limit=row["limit"]))
        elif not ended and row["limit"] in breached:
            events.append(Event(began if began > told_until else now.date, "limit", limit=row["limit"]))
    if not events and now.breached:
        return [Event(now.date, "limit")]
    if not events and before and before.breached and not _was_false_breach(before, results):
        return [Event(now.date, "limit_gone")]
    return events


def _was_false_breach(told: Baseline, results: Results) -> bool:
    days = [row for row in _limit_rows(results, "limit_history") if row["date"] == str(told.date)]
    return any(row["basis"] == "corrected" for row in days) and not any(is_breach(row["use"]) for row in days)


def withdrawals(told: Baseline | None, results: Results) -> list[Event]:
    """The alerts that a recipient has had, and that corrected prices have shown to be false."""
    if told is None or told.is_short != results.settings.report.is_short:
        return []
    days = _recent_days(results)
    events = [Event(day, "false_exception") for day in told.exceptions if day >= min(days) and not days.get(day)]
    if told.breached and _was_false_breach(told, results):
        events.append(Event(told.date, "false_limit"))
    return events
