"""The exceptions and the backtests of somebody else's forecasts."""

from typing import Any, Literal, TypedDict

import numpy as np

from riskbrief.analysis.backtests import traffic_light as light
from riskbrief.analysis.backtests.battery import backtests, spans
from riskbrief.analysis.backtests.verdict import SIGNIFICANCE
from riskbrief.analysis.measures import Measure, leading_var
from riskbrief.analysis.outside.context import OutsideContext, measures_of
from riskbrief.analysis.results import Chapter, Table
from riskbrief.analysis.scored import Scored
from riskbrief.analysis.tables import chapter, table, table_of_rows


class Findings(TypedDict):
    zone: light.Zone
    coverage: Literal["not rejected", "too many exceptions", "too few exceptions"]
    independence: Literal["not rejected", "rejected"]
    conditional_coverage: Literal["not rejected", "rejected"]
    dynamic_quantile: Literal["not rejected", "rejected"]
    shortfall: Literal["not rejected", "understated", "not tested"]


def compute(context: OutsideContext) -> Chapter:
    record, var = context.record, context.var
    measures = measures_of({name for each in context.scored.values() for name in each.numbers})
    tests = backtests(context.scored, context.study.seed, measures)
    whole = tests.where(model=context.model, span="whole")
    recent, everything = count(record.last(light.RECENT_DAYS), var), count(record, var)
    amber_from, red_from = light.zone_starts(recent["days"], var.level)
    values = {
        "scored_days": everything["days"],
        "exceptions": everything["exceptions"],
        "expected": everything["expected"],
        "exception_rate": record.hits(var).mean(),
        "recent_days": recent["days"],
        "recent_exceptions": recent["exceptions"],
        "recent_expected": recent["expected"],
        "amber_from": amber_from,
        "red_from": red_from,
        "whole_rejections": sum(whole["rejected"]),
        "tests": len(whole.rows),
        "significance": SIGNIFICANCE,
    }
    tables = {
        "exceptions": dated_exceptions(record, var),
        "exception_counts": exception_counts(context.scored),
        "exceptions_by_year": exceptions_by_year(record, var),
        "backtests": tests,
        "backtest_summary": backtest_summary(context.scored, tests),
    }
    findings = conclusions(whole, var, recent["zone"], too_many=everything["exceptions"] > everything["expected"])
    return chapter(findings=findings, values=values, tables=tables)


def count(scored: Scored, var: Measure) -> dict[str, Any]:
    days, exceptions = len(scored), int(scored.hits(var).sum())
    return {
        "days": days,
        "exceptions": exceptions,
        "expected": days * var.level,
        "cumulative_probability": light.cumulative_probability(exceptions, days, var.level),
        "zone": light.zone(exceptions, days, var.level) if days >= light.FEWEST_TESTED_DAYS else "none",
    }


def conclusions(tests: Table, var: Measure, zone: light.Zone, *, too_many: bool) -> Findings:
    """What one model's tests over all its days say of its main VaR, and of any ES."""
    rejected = {row["test"]: row["rejected"] for row in tests.where(measure=var.name).rows}
    z2 = [row["rejected"] for row in tests.where(test="z2").rows if row["p_value"] is not None]
    found = Findings(
        zone=zone,
        coverage="not rejected",
        independence="rejected" if rejected["independence"] else "not rejected",
        conditional_coverage="rejected" if rejected["conditional_coverage"] else "not rejected",
        dynamic_quantile="rejected" if rejected["dynamic_quantile"] else "not rejected",
        shortfall="not tested" if not z2 else "understated" if any(z2) else "not rejected",
    )
    if rejected["kupiec"]:
        found["coverage"] = "too many exceptions" if too_many else "too few exceptions"
    return found


def dated_exceptions(record: Scored, var: Measure) -> Table:
    """Newest first."""
    days = np.flatnonzero(record.hits(var))[::-1]
    found = record.rows(days)
    columns = {
        "date": found.dates,
        "pnl": found.realized,
        var.name: found[var],
        "excess": -found.realized - found[var],
        "counted": days >= len(record) - light.RECENT_DAYS,
    }
    return table(columns, key="date")


def exception_counts(models: dict[str, Scored]) -> Table:
    rows = [
        {"model": name, "span": span, "measure": var.name} | count(scored.last(days), var)
        for name, scored in models.items()
        for span, days in spans(len(scored)).items()
        for var in measures_of(scored.numbers)
        if var.kind == "var"
    ]
    return table_of_rows(rows, key=("model", "span", "measure"))


def exceptions_by_year(record: Scored, var: Measure) -> Table:
    years = record.dates.astype("datetime64[Y]")
    rows = [{"year": str(year)} | count(record.rows(years == year), var) for year in np.unique(years)]
    return table_of_rows(rows, key="year")


def backtest_summary(models: dict[str, Scored], tests: Table) -> Table:
    """For each model's main VaR: its traffic light, and its count and p-values over all its days."""
    rows = []
    for name, scored in models.items():
        var, own = leading_var(measures_of(scored.numbers)), tests.where(model=name, span="whole")
        recent = count(scored.last(light.RECENT_DAYS), var)
        rows.append(
            {"model": name, "measure": var.name, "days": len(scored), "hit_rate": scored.hits(var).mean()}
            | {"recent_exceptions": recent["exceptions"], "zone": recent["zone"]}
            | {row["test"]: row["p_value"] for row in own.where(measure=var.name).rows}
            | {"rejections": sum(own["rejected"]), "tests": len(own.rows)}
        )
    return table_of_rows(rows, key="model", export=False)
