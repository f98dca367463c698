"""A book's two backtests, the traffic light that joins them, and the positions behind each exception."""

from typing import Any

import numpy as np

from riskbrief.analysis.backtests import e_process
from riskbrief.analysis.backtests import traffic_light as light
from riskbrief.analysis.backtests.battery import backtests, too_short
from riskbrief.analysis.backtests.verdict import SIGNIFICANCE
from riskbrief.analysis.book import actual
from riskbrief.analysis.book.context import BookContext, largest
from riskbrief.analysis.chapters.exceptions import Findings, conclusions, counts, monitor, rolling_exceptions
from riskbrief.analysis.holdings import AS_HELD_DAYS
from riskbrief.analysis.measures import MAIN_ES, MAIN_VAR, ONE_DAY, VARS
from riskbrief.analysis.results import Chapter, Table
from riskbrief.analysis.scored import Scored
from riskbrief.analysis.tables import chapter, table, table_of_rows, table_of_tuples
from riskbrief.analysis.thinning import outline

MOST_CAUSES = 3
UNDEFINED = {
    **actual.UNDEFINED,
    "oldest_exception_leaves_in": "no exception is being counted",
    "first_held": "no earlier holdings are known",
}


def compute(context: BookContext) -> Chapter:
    record, held = context.record, context.as_held.scored
    both = {"through_history": context.through_history, "as_held": held}
    exceptions, missing = record.hits(), too_short(len(record), "testing the forecasts")
    tables = {"exception_counts": exception_counts(both), "as_held": as_held_table(context)}
    tables["exceptions"], tables["exception_causes"] = dated_exceptions(context, both)
    tables["monitor_path"], watched = monitor(record)
    values = counts(record) | watched
    values |= {
        "held_days": len(held),
        "first_held": held.dates[0] if len(held) else None,
        "recent_held_days": np.isin(record.last(light.RECENT_DAYS).dates, held.dates).sum(),
        "issued_days": sum(tables["as_held"]["issued"]),
        "most_held_days": AS_HELD_DAYS,
        "fewest_tested_days": light.FEWEST_TESTED_DAYS,
        "significance": SIGNIFICANCE,
    }
    if pnl := context.inputs.actual_pnl:
        recent_from = np.datetime64(context.book.dates[-light.RECENT_DAYS :][0])
        tables["actual_pnl"], counted = actual.against_actual(held, pnl, recent_from)
        values |= counted
    alert = values["monitor_highest"] >= e_process.ALERT_FROM
    findings = Findings(zone=light.recent_zone(exceptions), monitor="alert" if alert else "quiet")
    if not context.stream.scale.gross and not held.numbers[MAIN_VAR.name].any():
        missing, findings["zone"] = "the book has no risk, so there is no forecast to test", "none"
    if not missing:
        others = {name: each for name, each in context.scored_in_money.items() if name != "headline"}
        models = {"headline": both["through_history"], "as_held": held} | others
        tested = {name: each for name, each in models.items() if len(each) >= light.FEWEST_TESTED_DAYS}
        tables["backtests"] = backtests(tested, context.study.seed)
        tables["pnl_against_var"] = pnl_against_var(record, held)
        # The longer sample of the two has the more power, but a year as held is the one that supervisors count.
        judged = "as_held" if len(held) >= light.RECENT_DAYS or "headline" not in tested else "headline"
        if judged in tested:
            whole = tables["backtests"].where(model=judged, span="whole")
            findings |= conclusions(whole, too_many=tested[judged].hits().mean() > MAIN_VAR.level)
        values["judged"] = "as_held" if judged == "as_held" else "through_history"
        if len(record) > light.RECENT_DAYS:
            tables["rolling_exceptions"], past = rolling_exceptions(record, exceptions)
            values |= past
    return chapter(findings=findings, values=values, tables=tables, undefined=UNDEFINED, missing=missing)


def exception_counts(both: dict[str, Scored]) -> Table:
    rows = [
        {"backtest": name, "measure": var.name, "days": len(scored), "exceptions": scored.hits(var).sum()}
        | {"expected": len(scored) * var.level}
        for name, scored in both.items()
        for var in VARS
    ]
    return table_of_rows(rows, key=("backtest", "measure"))


def as_held_table(context: BookContext) -> Table:
    held = context.as_held
    made_on = [context.book.dates[day] for day in held.positions]
    issued = {each.date for each in context.inputs.issued}
    columns = {"date": made_on, "target_date": held.scored.dates, **{each.name: held.scored[each] for each in ONE_DAY}}
    return table(columns | {"pnl": held.scored.realized, "issued": [day in issued for day in made_on]}, key="date")


def dated_exceptions(context: BookContext, both: dict[str, Scored]) -> tuple[Table, Table]:
    """Return the exceptions of both backtests, newest first, and the positions that lost most in each."""
    dates, counted_from = context.history.observed.dates, context.record.last(light.RECENT_DAYS).dates[0]
    found = [(scored.dates[row], name, row) for name, scored in both.items() for row in np.flatnonzero(scored.hits())]
    rows: list[tuple[Any, ...]] = []
    causes: list[tuple[Any, ...]] = []
    for date, name, row in sorted(found, reverse=True):
        scored, in_record = both[name], name == "as_held" or date not in both["as_held"].dates
        pnl = context.pnl_by_position(int(np.searchsorted(dates, date)), as_held=name == "as_held")
        worst = largest(-pnl, MOST_CAUSES)
        numbers = scored.realized[row], scored[MAIN_VAR][row], scored[MAIN_ES][row]
        listed = "; ".join(context.names[column] for column in worst)
        rows.append((date, name, *numbers, in_record, in_record and date >= counted_from, listed))
        causes += [(date, name, context.names[column], pnl[column]) for column in worst]
    names = ("date", "backtest", "pnl", MAIN_VAR.name, MAIN_ES.name, "in_record", "counted", "positions")
    of_causes = ("date", "backtest", "instrument", "pnl")
    return table_of_tuples(names, rows, key=names[:2]), table_of_tuples(of_causes, causes, key=of_causes[:3])


def pnl_against_var(record: Scored, held: Scored) -> Table:
    kept = record.rows(outline(record.dates, record.realized, record[MAIN_VAR]))
    columns = {"date": kept.dates, "pnl": kept.realized, MAIN_VAR.name: kept[MAIN_VAR]}
    return table(columns | {"as_held": np.isin(kept.dates, held.dates)}, key="date", export=False)
