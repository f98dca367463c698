"""How the file was read, which of its days could not be tested, and whether a VaR seems to know its own day."""

from typing import Literal, TypedDict

import numpy as np

from riskbrief.analysis.backtests.foresight import foresight
from riskbrief.analysis.backtests.traffic_light import FEWEST_TESTED_DAYS
from riskbrief.analysis.measures import leading_var
from riskbrief.analysis.outside.context import OutsideContext, measures_of
from riskbrief.analysis.outside.units import NOTED_FACTOR, size_ratio
from riskbrief.analysis.outside_inputs import ColumnUse, Unused
from riskbrief.analysis.results import Chapter, Table
from riskbrief.analysis.scored import Scored
from riskbrief.analysis.tables import chapter, table, table_of_rows

# No holiday is longer, in calendar days.
LONGEST_USUAL_GAP = 11
# More days without any profit or loss than this suggest that days without trading were filled in.
USUAL_ZERO_SHARE = 0.1


class Findings(TypedDict):
    foresight: Literal["present", "not detected"]
    size: Literal["plausible", "flagged"]
    gaps: Literal["flagged", "no flags"]
    zeros: Literal["flagged", "no flags"]


def compute(context: OutsideContext) -> Chapter:
    outside, record, listed = context.outside, context.record, context.listed
    untested = (
        (listed.dates > record.dates[0]) & (listed.dates < record.dates[-1]) & ~np.isin(listed.dates, record.dates)
    )
    untested |= (listed.dates > record.dates[-1]) & ~np.isnan(listed.returns)
    gaps = np.diff(record.dates).astype(int)
    ratio = size_ratio(context.market.returns.tolist(), record[context.var].tolist(), context.var.level)
    too_short = [name for name in outside.models if name not in context.scored]
    unused = [*outside.unused, *(Unused(name, f"it has fewer than {FEWEST_TESTED_DAYS} days") for name in too_short)]
    tables = {
        "foresight": foresight_table(context.scored),
        "columns": table(
            {name: [getattr(each, name) for each in outside.columns] for name in ColumnUse.__struct_fields__},
            key="heading",
            export=False,
        ),
        "unused": table(
            {"model": [each.model for each in unused], "reason": [each.reason for each in unused]},
            key=("model", "reason"),
            export=False,
        ),
        "untested_days": table(
            {"date": listed.dates[untested], "pnl": listed.returns[untested]},
            key="date",
            undefined={"pnl": "the file gives none"},
        ),
    }
    values = {
        "timing": outside.timing,
        "var_sign": outside.var_sign,
        "pnl_sign": outside.pnl_sign,
        "var_scale": outside.var_scale,
        "size_ratio": ratio,
        "untested_days": untested.sum(),
        "idle_days": outside.idle_days,
        "zero_days": (record.realized == 0).sum(),
        "longest_gap": gaps.max(),
        "longest_gap_ends": record.dates[1 + gaps.argmax()],
    }
    findings = Findings(
        foresight="present" if any(tables["foresight"]["suspect"]) else "not detected",
        size="plausible" if 1 / NOTED_FACTOR <= ratio <= NOTED_FACTOR else "flagged",
        gaps="flagged" if gaps.max() > LONGEST_USUAL_GAP else "no flags",
        zeros="flagged" if (record.realized == 0).mean() > USUAL_ZERO_SHARE else "no flags",
    )
    return chapter(findings=findings, values=values, tables=tables)


def foresight_table(models: dict[str, Scored]) -> Table:
    rows = [
        {"model": name} | foresight(scored.realized, scored[leading_var(measures_of(scored.numbers))])._asdict()
        for name, scored in models.items()
    ]
    return table_of_rows(rows, key="model")
