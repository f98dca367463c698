"""The record as issued: what earlier editions printed, scored apart from the backtest that is recomputed each day."""

from typing import Any

import numpy as np

from riskbrief.analysis.arrays import Arrays, Dates
from riskbrief.analysis.backtests import traffic_light as light
from riskbrief.analysis.backtests.battery import FEWEST_TESTED_DAYS
from riskbrief.analysis.backtests.scores import brier, hits, pinball
from riskbrief.analysis.context import Context
from riskbrief.analysis.forecast import LAST_DIGIT, VAR_LEVELS, Forecasts
from riskbrief.analysis.inputs import Inputs
from riskbrief.analysis.market import as_dates
from riskbrief.analysis.results import Chapter, Table
from riskbrief.analysis.tables import chapter, table, table_of_rows

MEASURES = (*VAR_LEVELS, "es_975", "p_loss")
NOT_RECOMPUTED = "the walk-forward of this window starts later"


def compute(context: Context) -> Chapter:
    inputs, closes = context.inputs, as_dates(context.inputs.prices.dates)
    record = scored_record(context, closes)
    gaps = days_without_report(inputs, closes)
    scored = len(record["date"])
    findings = {"record": "scored" if scored else "none scored yet" if inputs.issued else "none issued yet"}
    values: dict[str, Any] = {"issued": len(inputs.issued), "scored_days": scored, "missed_days": sum(gaps["days"])}
    tables = {"days_without_report": gaps}
    if inputs.issued:
        values["first_issued"] = min(entry.date for entry in inputs.issued)
    if scored:
        again = recomputed(record, context.forecasts)
        again["loss_threshold"] = np.full(scored, context.study.loss_threshold)
        recent = hits(record["realized"], record["var_99"])[-light.RECENT_DAYS :]
        values |= {"recent_days": len(recent), "recent_exceptions": recent.sum()} | differences(record, again)
        values["fewest_zone_days"] = FEWEST_TESTED_DAYS
        zone = light.zone(int(recent.sum()), len(recent)) if scored >= FEWEST_TESTED_DAYS else "none"
        findings |= {"zone": zone, "recomputed": agreement(values)}
        tables["issued_scores"] = issued_scores(record, again)
        tables["issued_forecasts"] = issued_forecasts(record, again)
    return chapter(findings=findings, values=values, tables=tables, undefined={"largest_difference": NOT_RECOMPUTED})


def scored_record(context: Context, closes: Dates) -> Arrays:
    """Each entry with the return of the first close after it, which is not its target day if that was a holiday."""
    first, last = context.inputs.prices.dates[0], context.inputs.prices.dates[-1]
    entries = sorted((entry for entry in context.inputs.issued if first <= entry.date < last), key=lambda e: e.date)
    dates = as_dates([entry.date for entry in entries])
    outcome = np.searchsorted(closes, dates, side="right")
    record = {"date": dates, "scored_on": closes[outcome], "realized": context.market.returns[outcome - 1]}
    return record | {
        name: np.array([getattr(entry, name) for entry in entries]) for name in (*MEASURES, "loss_threshold")
    }


def recomputed(record: Arrays, forecasts: Forecasts) -> Arrays:
    """This edition's headline forecasts of the same outcomes; NaN before its walk-forward starts."""
    headline = forecasts.models["headline"]
    rows = np.searchsorted(forecasts.target_dates, record["scored_on"])
    known = forecasts.target_dates[rows] == record["scored_on"]
    measures = headline.var | {"es_975": headline.es_975, "p_loss": headline.p_loss}
    return record | {name: np.where(known, measures[name][rows], np.nan) for name in MEASURES}


def differences(record: Arrays, again: Arrays) -> dict[str, Any]:
    gaps = np.abs(record["var_99"] - again["var_99"])[np.isfinite(again["var_99"])]
    return {
        "compared_days": len(gaps),
        "differing_days": (gaps >= LAST_DIGIT / 2).sum(),
        "largest_difference": gaps.max() if len(gaps) else None,
    }


def agreement(values: dict[str, Any]) -> str:
    return "not compared" if not values["compared_days"] else "differs" if values["differing_days"] else "the same"


def issued_scores(record: Arrays, again: Arrays) -> Table:
    """All that was issued; then, so that like meets like, both records on the days that they share."""
    shared = np.isfinite(again["var_99"])
    rows = [{"record": "issued"} | scores(record)]
    if shared.any() and not shared.all():
        rows.append({"record": "issued, shared days"} | scores({k: v[shared] for k, v in record.items()}))
    if shared.any():
        rows.append({"record": "recomputed"} | scores({k: v[shared] for k, v in again.items()}))
    return table_of_rows(rows, key="record")


def scores(record: Arrays) -> dict[str, Any]:
    realized = record["realized"]
    return (
        {"days": len(realized)}
        | {name.replace("var", "exceptions"): hits(realized, record[name]).sum() for name in VAR_LEVELS}
        | {"pinball": np.mean([pinball(realized, record[name], level) for name, level in VAR_LEVELS.items()])}
        | {"brier": brier(realized < record["loss_threshold"], record["p_loss"]).mean()}
    )


def issued_forecasts(record: Arrays, again: Arrays) -> Table:
    exceptions = hits(record["realized"], record["var_99"])
    running = {"exception": exceptions, "exceptions_so_far": exceptions.cumsum(), "recomputed_var_99": again["var_99"]}
    return table(record | running, key="date", undefined={"recomputed_var_99": NOT_RECOMPUTED})


def days_without_report(inputs: Inputs, closes: Dates) -> Table:
    """The runs of closes since the first issue that have no report of their own, newest first."""
    issued = as_dates([entry.date for entry in inputs.issued])
    missed = (closes > issued.min(initial=closes[-1])) & ~np.isin(closes, issued)
    missed[-1] &= inputs.backfilled  # otherwise this edition is that day's report
    edges = np.flatnonzero(np.diff(missed, prepend=False, append=False))
    starts, stops = edges[::2][::-1], edges[1::2][::-1]
    return table({"first": closes[starts], "last": closes[stops - 1], "days": stops - starts}, key="first")
