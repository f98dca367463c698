"""VaR and ES over 1, 5, 10 and 20 days: today's figures, and how such forecasts have held."""

from typing import Any, Literal, TypedDict

import numpy as np

from riskbrief.analysis.backtests.comparison import Contest, contest
from riskbrief.analysis.backtests.overlap import FEWEST_PERIODS, overlapping_comparison, overlapping_coverage
from riskbrief.analysis.backtests.scores import gain
from riskbrief.analysis.backtests.standings import pinball_losses
from riskbrief.analysis.backtests.verdict import rejected
from riskbrief.analysis.context import Context
from riskbrief.analysis.horizons import Ahead, horizon_forecasts
from riskbrief.analysis.measures import HORIZONS, LONGER, MAIN_ES, MAIN_VAR, ONE_DAY, VARS
from riskbrief.analysis.results import Chapter, Table
from riskbrief.analysis.scored import Scored
from riskbrief.analysis.tables import chapter, table, table_of_rows
from riskbrief.analysis.thinning import outline

CHARTED_DAYS = LONGER[0].days
_TOO_FEW = "the history gives too few separate periods"
UNDEFINED = {
    "money": "no position is set",
    "es_money": "no position is set",
    "realized": "the last of the days has not closed yet",
    **dict.fromkeys(["rate", "p_value", "gain", "statistic"], _TOO_FEW),
}
Coverage = Literal["not rejected", "too many exceptions", "too few exceptions", "not tested"]


class Findings(TypedDict):
    ten_day_coverage: Coverage
    ten_days_against_square_root: Contest


def compute(context: Context) -> Chapter:
    ahead = horizon_forecasts(context.forecasts, context.inputs.settings, context.fitter)
    tests, scores = backtests(ahead), comparisons(ahead)
    tested, scored = (
        tests.row(days=CHARTED_DAYS, model="headline", measure=MAIN_VAR.name),
        scores.row(days=CHARTED_DAYS, model="headline"),
    )
    return chapter(
        findings=Findings(
            ten_day_coverage=tested["verdict"],
            ten_days_against_square_root=contest(scored["statistic"], scored["p_value"]),
        ),
        values={"charted_days": CHARTED_DAYS, "fewest_periods": FEWEST_PERIODS},
        tables={
            "horizons": history(ahead),
            "horizons_latest": latest(ahead, context),
            "horizon_backtests": tests,
            "horizon_scores": scores,
            "horizon_chart": charted(ahead[CHARTED_DAYS, "headline"].scored),
        },
    )


def history(ahead: dict[tuple[int, str], Ahead]) -> Table:
    """One row for each close, horizon and model, oldest first."""
    sizes = [len(each.dates) for each in ahead.values()]
    unknown = [np.full(len(each.dates) - len(each.scored), np.nan) for each in ahead.values()]
    columns = {
        "date": np.concatenate([each.dates for each in ahead.values()]),
        "days": np.repeat([days for days, _ in ahead], sizes),
        "model": np.repeat([model for _, model in ahead], sizes),
        **{x.name: np.concatenate([each.numbers[x.name] for each in ahead.values()]) for x in ONE_DAY},
        "realized": np.concatenate(
            [np.append(each.scored.realized, rest) for each, rest in zip(ahead.values(), unknown, strict=True)]
        ),
    }
    order = np.argsort(columns["date"], kind="stable")
    in_order = {name: column[order] for name, column in columns.items()}
    return table(in_order, key=("date", "days", "model"), undefined=UNDEFINED, csv_only=True)


def latest(ahead: dict[tuple[int, str], Ahead], context: Context) -> Table:
    rows = []
    for (days, model), each in ahead.items():
        var, es = (float(each.numbers[measure.name][-1]) for measure in (MAIN_VAR, MAIN_ES))
        money = {"money": context.in_money(var), "es_money": context.in_money(es)}
        money |= {"of_nav": context.of_value(var), "es_of_nav": context.of_value(es)}
        rows.append({"days": days, "model": model, MAIN_VAR.name: var, MAIN_ES.name: es} | money)
    return table_of_rows(rows, key=("days", "model"), undefined=UNDEFINED, export=False)


def backtests(ahead: dict[tuple[int, str], Ahead]) -> Table:
    """Beyond one day only: the next day has its own chapter, with exact tests."""
    rows: list[dict[str, Any]] = []
    for (days, model), each in ahead.items():
        for var in VARS if days > 1 else ():
            exceptions = each.scored.hits(var)
            test = overlapping_coverage(exceptions, var.level, days)
            rows.append(
                {"days": days, "model": model, "measure": var.name, "forecasts": len(exceptions)}
                | {"exceptions": exceptions.sum(), "rate": np.nan if np.isnan(test.p_value) else exceptions.mean()}
                | {"p_value": test.p_value, "verdict": _coverage(test.statistic, test.p_value)}
            )
    return table_of_rows(rows, key=("days", "model", "measure"), undefined=UNDEFINED)


def _coverage(times_expected: float, p_value: float) -> Coverage:
    if not rejected(p_value):
        return "not tested" if np.isnan(p_value) else "not rejected"
    return "too many exceptions" if times_expected > 1 else "too few exceptions"


def comparisons(ahead: dict[tuple[int, str], Ahead]) -> Table:
    """The gain in pinball loss over the square root of time, on the days that all three models forecast."""
    rows: list[dict[str, Any]] = []
    for days in HORIZONS[1:]:
        common = ahead[days, "sqrt_time"].scored
        for model in ("headline", "gjr_paths"):
            row: dict[str, Any] = {"days": days, "model": model, "forecasts": len(common)}
            row |= dict.fromkeys(["gain", "statistic", "p_value"], np.nan)
            if len(common) >= FEWEST_PERIODS * days:
                own, benchmark = pinball_losses(ahead[days, model].scored.last(len(common))), pinball_losses(common)
                test = overlapping_comparison(own.sum(axis=0), benchmark.sum(axis=0), days)
                row |= {"gain": gain(own, benchmark).mean(), "statistic": test.statistic, "p_value": test.p_value}
            rows.append(row)
    return table_of_rows(rows, key=("days", "model"), undefined=UNDEFINED)


def charted(scored: Scored) -> Table:
    kept = scored.rows(outline(scored.dates, scored.realized, scored[MAIN_VAR]))
    columns = {"date": kept.dates, "realized": kept.realized, MAIN_VAR.name: kept[MAIN_VAR]}
    return table(columns, key="date", export=False)
