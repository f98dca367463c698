"""Page one of a validation: the verdict on one model, and what needs attention."""

from typing import TypedDict

import numpy as np

from riskbrief.analysis.backtests.traffic_light import Zone
from riskbrief.analysis.outside.context import OutsideContext
from riskbrief.analysis.results import Chapter
from riskbrief.analysis.tables import chapter, table
from riskbrief.analysis.thinning import outline

SIGNIFICANT_DIGITS = 3  # that the pages give of a typical VaR, at least


class Findings(TypedDict):
    traffic_light: Zone


def compute(context: OutsideContext) -> Chapter:
    record, var = context.record, context.var
    tests, reading = context.chapter("exceptions"), context.chapter("data_checks")
    only_jointly = tests.findings["conditional_coverage"] == "rejected" and tests.findings["independence"] != "rejected"
    concerns = {
        "foresight": reading.findings["foresight"] == "present",
        "units": reading.findings["size"] == "flagged",
        "zone": tests.findings["zone"] != "green",
        "coverage": tests.findings["coverage"] != "not rejected" or only_jointly,
        "independence": tests.findings["independence"] == "rejected",
        "dynamic_quantile": tests.findings["dynamic_quantile"] == "rejected",
        "shortfall": tests.findings["shortfall"] == "understated",
        "untested": reading.values["untested_days"]
        or "flagged" in (reading.findings[each] for each in ("gaps", "zeros")),
    }
    typical = np.median(np.abs(record[var])) or 1.0
    values = {
        "model": context.model,
        "measure": var.name,
        "level": var.level,
        "confidence": 1 - var.level,
        "first_scored": record.dates[0],
        "last_scored": record.dates[-1],
        "decimals": max(0, SIGNIFICANT_DIGITS - 1 - int(np.floor(np.log10(typical)))),
    } | {name: tests.values[name] for name in ("recent_days", "recent_exceptions")}
    kept = record.rows(outline(record.dates, record.realized, record[var]))
    tables = {
        "attention": table({"concern": [name for name in concerns if concerns[name]]}, key="concern", export=False),
        "pnl_against_var": table(
            {"date": kept.dates, "pnl": kept.realized, "var": kept[var]}, key="date", export=False
        ),
    }
    return chapter(findings={"traffic_light": tests.findings["zone"]}, values=values, tables=tables)
