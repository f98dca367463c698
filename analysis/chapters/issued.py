"""The record as issued: what earlier editions printed, beside what today's data and code would have forecast."""

from typing import Any, Literal, TypedDict

import numpy as np

from riskbrief.analysis.arrays import Dates, Floats
from riskbrief.analysis.backtests.scores import brier
from riskbrief.analysis.backtests.standings import pinball_losses
from riskbrief.analysis.context import Context
from riskbrief.analysis.inputs import Inputs
from riskbrief.analysis.market import as_dates
from riskbrief.analysis.measures import LAST_DIGIT, MAIN_VAR, VARS
from riskbrief.analysis.results import Chapter, Table
from riskbrief.analysis.scored import Scored
from riskbrief.analysis.tables import chapter, table, table_of_rows

NOT_RECOMPUTED = "the walk-forward of this window starts later"
NOT_PRINTED = dict.fromkeys(["pinball", *(var.name for var in VARS)], "an earlier edition lacked one of the measures")


class Findings(TypedDict, total=False):
    record: Literal["scored", "none scored yet", "none issued yet"]
    recomputed: Literal["the same", "differs", "not compared"]


def compute(context: Context) -> Chapter:
    inputs, issued, closes = context.inputs, context.issued, as_dates(context.inputs.prices.dates)
    gaps = days_without_report(inputs, closes)
    findings = Findings(record="scored" if issued else "none scored yet" if inputs.issued else "none issued yet")
    values: dict[str, Any] = {
        "issued": len(inputs.issued),
        "scored_days": len(issued),
        "missed_days": sum(gaps["days"]),
    }
    tables = {"days_without_report": gaps}
    if inputs.issued:
        values["first_issued"] = min(entry.date for entry in inputs.issued)
    if issued:
        threshold = {"loss_threshold": np.full(len(issued), context.study.loss_threshold)}
        again = Scored(issued.dates, issued.realized, context.forecasts.headline_scored.on(issued.dates) | threshold)
        values |= differences(issued[MAIN_VAR], again[MAIN_VAR]) | {"exceptions": issued.hits().sum()}
        differs = values["differing_days"] > 0
        findings["recomputed"] = "differs" if differs else "the same" if values["compared_days"] else "not compared"
        tables |= scores(issued, again) | {"issued_forecasts": issued_forecasts(issued, again, closes)}
    return chapter(findings=findings, values=values, tables=tables, undefined={"largest_difference": NOT_RECOMPUTED})


def differences(printed: Floats, recomputed: Floats) -> dict[str, Any]:
    gaps = np.abs(printed - recomputed)[np.isfinite(recomputed)]
    return {
        "compared_days": len(gaps),
        "differing_days": (gaps >= LAST_DIGIT / 2).sum(),
        "largest_difference": gaps.max() if len(gaps) else None,
    }


def scores(issued: Scored, again: Scored) -> dict[str, Table]:
    """All that was issued; then, to compare like with like, both records on the days that they share."""
    shared, records = np.isfinite(again[MAIN_VAR]), {"issued": issued}
    if shared.any():
        records |= {} if shared.all() else {"issued, shared days": issued.rows(shared)}
        records["recomputed"] = again.rows(shared)
    losses = [
        {"record": name, "days": len(each), "pinball": pinball_losses(each).mean()}
        | {"brier": brier(each.realized < each.numbers["loss_threshold"], each.numbers["p_loss"]).mean()}
        for name, each in records.items()
    ]
    exceptions = [
        {"record": name, "measure": var.name, "exceptions": each.hits(var).sum()}
        for name, each in records.items()
        for var in VARS
    ]
    return {
        "issued_scores": table_of_rows(losses, key="record", undefined=NOT_PRINTED),
        "issued_exceptions": table_of_rows(exceptions, key=("record", "measure")),
    }


def issued_forecasts(issued: Scored, again: Scored, closes: Dates) -> Table:
    columns = {
        "date": closes[np.searchsorted(closes, issued.dates) - 1],
        "scored_on": issued.dates,
        "realized": issued.realized,
        **issued.numbers,
        "data_corrected": issued.numbers["data_corrected"] == 1,
        "exception": issued.hits(),
        "exceptions_so_far": issued.hits().cumsum(),
        "recomputed_var_99": again[MAIN_VAR],
    }
    return table(columns, key="date", undefined=NOT_PRINTED | {"recomputed_var_99": NOT_RECOMPUTED})


def days_without_report(inputs: Inputs, closes: Dates) -> Table:
    """The runs of closes since the first issue that have no report of their own, newest first."""
    issued = as_dates([entry.date for entry in inputs.issued])
    missed = (closes > issued.min(initial=closes[-1])) & ~np.isin(closes, issued)
    missed[-1] &= inputs.backfilled  # otherwise this edition is that day's report
    edges = np.flatnonzero(np.diff(missed, prepend=False, append=False))
    starts, stops = edges[::2][::-1], edges[1::2][::-1]
    return table({"first": closes[starts], "last": closes[stops - 1], "days": stops - starts}, key="first")
