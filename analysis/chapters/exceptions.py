"""The headline's exceptions: the traffic light that sets the status, the daily monitor, and every other test."""

from typing import Any

import numpy as np
from msgspec.structs import replace

from riskbrief.analysis.arrays import Flags
from riskbrief.analysis.backtests import e_process
from riskbrief.analysis.backtests import traffic_light as light
from riskbrief.analysis.backtests.battery import FEWEST_TESTED_DAYS, backtests, spans, too_short
from riskbrief.analysis.backtests.scores import hits
from riskbrief.analysis.backtests.verdict import SIGNIFICANCE
from riskbrief.analysis.context import Context
from riskbrief.analysis.forecast import ES_LEVEL, VAR_LEVELS, Forecasts
from riskbrief.analysis.results import Chapter, Table
from riskbrief.analysis.tables import chapter, table, table_of_rows
from riskbrief.analysis.thinning import outline

UNDEFINED = {"oldest_exception_leaves_in": "no exception is being counted"}


def compute(context: Context) -> Chapter:
    forecasts = context.forecasts
    exceptions = hits(forecasts.realized, forecasts.models["headline"].var["var_99"][:-1])
    values = history(forecasts, exceptions) | status(exceptions)
    findings: dict[str, str] = {"zone": light.zone(values["recent_exceptions"], values["recent_days"])}
    tables = {"exceptions": dated_exceptions(forecasts, exceptions), "exception_counts": exception_counts(forecasts)}

    tables["monitor_path"], watched = monitor(forecasts)
    values |= watched
    findings["monitor"] = "alert" if values["monitor_highest"] >= e_process.ALERT_FROM else "quiet"

    if len(exceptions) >= FEWEST_TESTED_DAYS:
        tables["returns_against_var"] = returns_against_var(forecasts)
        tables["backtests"] = backtests(forecasts.realized, forecasts.models, context.study.seed)
        tests = tables["backtests"].where(model="headline")
        findings |= conclusions(tests.where(span="whole"), tables["exception_counts"].where(span="whole"))
        values |= {f"{span}_rejections": sum(tests.where(span=span)["rejected"]) for span in spans(len(exceptions))}
        values |= {"tests": len(tests.where(span="whole").rows), "significance": SIGNIFICANCE}
    if len(exceptions) > light.RECENT_DAYS:
        tables["rolling_exceptions"], past = rolling_exceptions(forecasts, exceptions)
        values |= past
    result = chapter(findings=findings, values=values, tables=tables, undefined=UNDEFINED)
    return replace(result, missing=too_short(len(exceptions), "testing the forecasts"))


def history(forecasts: Forecasts, exceptions: Flags) -> dict[str, Any]:
    return {
        "scored_days": len(exceptions),
        "status_days": light.RECENT_DAYS,
        "first_scored": forecasts.target_dates[0],
        "exceptions": exceptions.sum(),
        "exception_rate": exceptions.mean(),
    }


def status(exceptions: Flags) -> dict[str, Any]:
    recent = exceptions[-light.RECENT_DAYS :]
    amber_from, red_from = light.zone_starts(len(recent))
    return {
        "recent_days": len(recent),
        "recent_exceptions": int(recent.sum()),
        "expected_exceptions": len(recent) * light.STATUS_LEVEL,
        "amber_from": amber_from,
        "red_from": red_from,
        "oldest_exception_leaves_in": light.oldest_leaves_in(exceptions),
    }


def monitor(forecasts: Forecasts) -> tuple[Table, dict[str, Any]]:
    headline, dates = forecasts.models["headline"], forecasts.target_dates[:-1]
    growth = e_process.log_growth(forecasts.realized, headline.var["var_975"][:-1], headline.es_975[:-1], ES_LEVEL)
    start = e_process.monitor_start(dates)
    wealth = e_process.wealth(growth[start:])
    return table({"date": dates[start:], "e_value": wealth}, key="date", export=False), {
        "monitor_start": dates[start],
        "monitor_value": wealth[-1],
        "monitor_highest": wealth.max(initial=1),
        "monitor_alert_from": e_process.ALERT_FROM,
    }


def exception_counts(forecasts: Forecasts) -> Table:
    rows = []
    for span, days in spans(len(forecasts.realized)).items():
        for measure, level in VAR_LEVELS.items():
            count = int(hits(forecasts.realized, forecasts.models["headline"].var[measure][:-1])[-days:].sum())
            row = {"span": span, "measure": measure, "days": days, "exceptions": count, "expected": days * level}
            rows.append(row | {"cumulative_probability": light.cumulative_probability(count, days, level)})
    return table_of_rows(rows, key=("span", "measure"))


def conclusions(tests: Table, counts: Table) -> dict[str, str]:
    """What the whole history says of the 99% VaR and of the ES."""

    def rejects(measure: str, test: str) -> bool:
        return bool(tests.row(measure=measure, test=test)["rejected"])

    count = counts.row(measure="var_99")
    wrong_rate = "too many exceptions" if count["exceptions"] > count["expected"] else "too few exceptions"
    z2_undefined = tests.row(measure="es_975", test="z2")["p_value"] is None
    return {
        "coverage": wrong_rate if rejects("var_99", "kupiec") else "not rejected",
        "independence": "rejected" if rejects("var_99", "independence") else "not rejected",
        "shortfall": "not tested" if z2_undefined else "understated" if rejects("es_975", "z2") else "not rejected",
    }


def dated_exceptions(forecasts: Forecasts, exceptions: Flags) -> Table:
    """Newest first."""
    days, headline = np.flatnonzero(exceptions)[::-1], forecasts.models["headline"]
    realized, var = forecasts.realized[days], headline.var["var_99"][days]
    columns = {
        "date": forecasts.target_dates[days],
        "realized": realized,
        "var_99": var,
        "es_975": headline.es_975[days],
        "excess": -realized - var,
        "counted": days >= len(exceptions) - light.RECENT_DAYS,
    }
    return table(columns, key="date")


def returns_against_var(forecasts: Forecasts) -> Table:
    headline, dates = forecasts.models["headline"], forecasts.target_dates[:-1]
    lines = {"realized": forecasts.realized, "var_99": headline.var["var_99"][:-1], "es_975": headline.es_975[:-1]}
    kept = outline(dates, lines["realized"], lines["var_99"])
    return table({"date": dates[kept]} | {name: line[kept] for name, line in lines.items()}, key="date", export=False)


def rolling_exceptions(forecasts: Forecasts, exceptions: Flags) -> tuple[Table, dict[str, Any]]:
    """The count on each day that it changed, and at both ends."""
    counts, dates = light.rolling_count(exceptions), forecasts.target_dates[light.RECENT_DAYS - 1 : -1]
    kept = np.union1d([0, len(counts) - 1], 1 + np.flatnonzero(np.diff(counts)))
    amber_from, _ = light.zone_starts(light.RECENT_DAYS)
    expected_green = light.cumulative_probability(amber_from - 1, light.RECENT_DAYS, light.STATUS_LEVEL)
    return table({"date": dates[kept], "exceptions": counts[kept]}, key="date", export=False), {
        "highest_count": counts.max(),
        "share_outside_green": (counts >= amber_from).mean(),
        "expected_share_outside_green": 1 - expected_green,
    }
