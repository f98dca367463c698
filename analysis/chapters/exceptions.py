"""The headline's exceptions: the traffic light that sets the status, the daily monitor, and every other test."""

from typing import Any, Literal, TypedDict

import numpy as np

from riskbrief.analysis.arrays import Flags
from riskbrief.analysis.backtests import e_process
from riskbrief.analysis.backtests import traffic_light as light
from riskbrief.analysis.backtests.battery import backtests, spans, too_short
from riskbrief.analysis.backtests.verdict import SIGNIFICANCE
from riskbrief.analysis.context import Context
from riskbrief.analysis.fits import FIT_DAYS
from riskbrief.analysis.measures import MAIN_ES, MAIN_VAR, VAR_UNDER_ES, VARS
from riskbrief.analysis.results import Chapter, Table
from riskbrief.analysis.scored import Scored
from riskbrief.analysis.tables import chapter, table, table_of_rows
from riskbrief.analysis.thinning import outline

UNDEFINED = {"oldest_exception_leaves_in": "no exception is being counted"}


class Findings(TypedDict, total=False):
    zone: light.Zone
    monitor: Literal["alert", "quiet"]
    coverage: Literal["not rejected", "too many exceptions", "too few exceptions"]
    independence: Literal["not rejected", "rejected"]
    shortfall: Literal["not rejected", "understated", "not tested"]


def compute(context: Context) -> Chapter:
    record = context.record
    early = context.forecasts.early
    first_day = early.periods[0].start if early else FIT_DAYS - 1
    exceptions, missing = record.hits(), too_short(len(record), "testing the forecasts", first_day)
    values = counts(record) | {"issued_days": np.isin(record.dates, context.issued.dates).sum()}
    tables = {"exceptions": dated_exceptions(record), "exception_counts": exception_counts(record)}
    tables["record"] = record_table(record)
    tables["monitor_path"], watched = monitor(record)
    values |= watched
    findings = Findings(
        zone=light.recent_zone(exceptions),
        monitor="alert" if values["monitor_highest"] >= e_process.ALERT_FROM else "quiet",
    )
    if not missing:
        models = context.forecasts.scored | {"headline": record}
        tested = {name: each for name, each in models.items() if len(each) >= light.FEWEST_TESTED_DAYS}
        tables["returns_against_var"] = returns_against_var(record)
        tables["backtests"] = backtests(tested, context.study.seed)
        whole, recent = (tables["backtests"].where(model="headline", span=span) for span in ("whole", "recent"))
        findings |= conclusions(whole, too_many=exceptions.mean() > MAIN_VAR.level)
        values |= {"whole_rejections": sum(whole["rejected"]), "tests": len(whole.rows), "significance": SIGNIFICANCE}
        if recent.rows:
            tables["rolling_exceptions"], past = rolling_exceptions(record, exceptions)
            values |= past | {"recent_rejections": sum(recent["rejected"])}
    return chapter(findings=findings, values=values, tables=tables, undefined=UNDEFINED, missing=missing)


def counts(record: Scored) -> dict[str, Any]:
    exceptions = record.hits()
    recent = exceptions[-light.RECENT_DAYS :]
    amber_from, red_from = light.zone_starts(len(recent))
    return {
        "scored_days": len(exceptions),
        "status_days": light.RECENT_DAYS,
        "first_scored": record.dates[0],
        "exceptions": exceptions.sum(),
        "exception_rate": exceptions.mean(),
        "recent_days": len(recent),
        "recent_exceptions": recent.sum(),
        "expected_exceptions": len(recent) * MAIN_VAR.level,
        "amber_from": amber_from,
        "red_from": red_from,
        "oldest_exception_leaves_in": light.oldest_leaves_in(exceptions),
    }


def monitor(record: Scored) -> tuple[Table, dict[str, Any]]:
    growth = e_process.log_growth(record.realized, record[VAR_UNDER_ES], record[MAIN_ES], MAIN_ES.level)
    start = e_process.monitor_start(record.dates)
    wealth = e_process.wealth(growth[start:])
    return table({"date": record.dates[start:], "e_value": wealth}, key="date", export=False), {
        "monitor_start": record.dates[start],
        "monitor_value": wealth[-1],
        "monitor_highest": wealth.max(initial=1),
        "monitor_alert_from": e_process.ALERT_FROM,
    }


def exception_counts(record: Scored) -> Table:
    rows = []
    for span, days in spans(len(record)).items():
        for var in VARS:
            count = int(record.last(days).hits(var).sum())
            row = {"span": span, "measure": var.name, "days": days, "exceptions": count, "expected": days * var.level}
            rows.append(row | {"cumulative_probability": light.cumulative_probability(count, days, var.level)})
    return table_of_rows(rows, key=("span", "measure"))


def conclusions(tests: Table, *, too_many: bool) -> Findings:
    """What one model's tests over the whole history say of the main VaR and ES."""
    coverage, independence = (tests.row(measure=MAIN_VAR.name, test=name) for name in ("kupiec", "independence"))
    z2 = tests.row(measure=MAIN_ES.name, test="z2")
    found = Findings(
        coverage="not rejected",
        independence="rejected" if independence["rejected"] else "not rejected",
        shortfall="not tested" if z2["p_value"] is None else "understated" if z2["rejected"] else "not rejected",
    )
    if coverage["rejected"]:
        found["coverage"] = "too many exceptions" if too_many else "too few exceptions"
    return found


def dated_exceptions(record: Scored) -> Table:
    """Newest first."""
    days = np.flatnonzero(record.hits())[::-1]
    found = record.rows(days)
    columns = {
        "date": found.dates,
        "realized": found.realized,
        **{each.name: found[each] for each in (MAIN_VAR, MAIN_ES)},
        "excess": -found.realized - found[MAIN_VAR],
        "counted": days >= len(record) - light.RECENT_DAYS,
    }
    return table(columns, key="date")


def record_table(record: Scored) -> Table:
    """Every forecast that is tested here, in a layout that `riskbrief backtest` reads."""
    return table({"target_date": record.dates, **record.numbers, "realized": record.realized}, key="target_date")


def returns_against_var(record: Scored) -> Table:
    kept = record.rows(outline(record.dates, record.realized, record[MAIN_VAR]))
    lines = {each.name: kept[each] for each in (MAIN_VAR, MAIN_ES)}
    return table({"date": kept.dates, "realized": kept.realized} | lines, key="date", export=False)


def rolling_exceptions(record: Scored, exceptions: Flags) -> tuple[Table, dict[str, Any]]:
    """The count on each day that it changed, and at both ends."""
    count, dates = light.rolling_count(exceptions), record.dates[light.RECENT_DAYS - 1 :]
    kept = np.union1d([0, len(count) - 1], 1 + np.flatnonzero(np.diff(count)))
    amber_from, _ = light.zone_starts(light.RECENT_DAYS)
    expected_green = light.cumulative_probability(amber_from - 1, light.RECENT_DAYS, MAIN_VAR.level)
    return table({"date": dates[kept], "exceptions": count[kept]}, key="date", export=False), {
        "highest_count": count.max(),
        "share_outside_green": (count >= amber_from).mean(),
        "expected_share_outside_green": 1 - expected_green,
    }
