"""The models of a file compared with each other, and then with the headline model run on the file's own P&L."""

from functools import reduce
from typing import Any, Literal, TypedDict

import numpy as np

from riskbrief.analysis.backtests.comparison import FEWEST_COMPARED_DAYS, SET_CONFIDENCE, Contest, contest
from riskbrief.analysis.backtests.standings import BENCHMARK, level_scores, standings
from riskbrief.analysis.backtests.traffic_light import FEWEST_TESTED_DAYS
from riskbrief.analysis.chapters.method import DESIGNED_BEFORE
from riskbrief.analysis.measures import Measure
from riskbrief.analysis.outside.context import OWN, OutsideContext, measures_of
from riskbrief.analysis.outside.own_model import own_forecasts
from riskbrief.analysis.results import Chapter, Table
from riskbrief.analysis.scored import Scored
from riskbrief.analysis.tables import chapter, table
from riskbrief.analysis.walk_forward import FEWEST_RETURNS


class Findings(TypedDict, total=False):
    confidence_set: Literal["inside", "outside", "not tested"]  # of the model on page one, among those of the file
    own_against_file: Contest


def compute(context: OutsideContext) -> Chapter:
    model, seed, findings = context.model, context.study.seed, Findings()
    rivals = comparable(context)
    left_out = [name for name in context.scored if name not in rivals]
    tables = {"not_compared": table({"model": left_out}, key="model", export=False)}
    values: dict[str, Any] = {
        "warm_up_days": FEWEST_RETURNS,
        "fewest_compared_days": FEWEST_COMPARED_DAYS,
        "set_confidence": SET_CONFIDENCE,
        "own_model": OWN,
    }
    measures = shared_measures(rivals)
    if len(rivals) > 1:
        # A file that riskbrief exported keeps the benchmark of its report.
        models, benchmark = on_shared_days(rivals), BENCHMARK if BENCHMARK in rivals else model
        tables["standings"] = standings(models, seed, benchmark, measures)
        tables["level_scores"] = level_scores(models, benchmark, measures)
        member = tables["standings"].row(model=model)["in_confidence_set"]
        findings["confidence_set"] = "not tested" if member is None else "inside" if member else "outside"
        values |= {"benchmark": benchmark, "scored_days": len(models[model]), "first_scored": models[model].dates[0]}
    if models := with_own(context, rivals, measures):
        tables["standings_with_own"] = standings(models, seed, model, measures)
        tables["level_scores_with_own"] = level_scores(models, model, measures)
        tables["own_forecasts"] = own_table(models[OWN])
        own = tables["standings_with_own"].row(model=OWN)
        findings["own_against_file"] = contest(own["dm_statistic"], own["dm_p"])
        values |= {"own_days": len(models[OWN]), "own_first_scored": models[OWN].dates[0], "own_gain": own["mean_gain"]}
        in_design_years = models[OWN].dates < np.datetime64(f"{DESIGNED_BEFORE}-01-01")
        values |= {"designed_before": DESIGNED_BEFORE, "own_days_in_design_years": in_design_years.sum()}
    return chapter(findings=findings, values=values, tables=tables)


def comparable(context: OutsideContext) -> dict[str, Scored]:
    """The models that have page one's VaR, taken in the file's order as long as enough days are shared by all."""
    found, days = {}, context.record.dates
    for name, scored in context.scored.items():
        shared = np.intersect1d(days, scored.dates)
        if context.var.name in scored.numbers and len(shared) >= FEWEST_TESTED_DAYS:
            found[name], days = scored, shared
    return found


def shared_measures(models: dict[str, Scored]) -> list[Measure]:
    return measures_of(set.intersection(*(set(each.numbers) for each in models.values())))


def on_shared_days(models: dict[str, Scored]) -> dict[str, Scored]:
    days = reduce(np.intersect1d, (each.dates for each in models.values()))
    return {name: each.rows(np.isin(each.dates, days)) for name, each in models.items()}


def with_own(context: OutsideContext, rivals: dict[str, Scored], measures: list[Measure]) -> dict[str, Scored]:
    """The rivals and the headline model on the days that all have, or nothing if those are too few to compare."""
    shared = on_shared_days(rivals)[context.model].dates
    if np.isin(shared, context.market.dates[FEWEST_RETURNS:]).sum() < FEWEST_COMPARED_DAYS:
        return {}
    own = own_forecasts(context.market, measures, context.inputs.settings, context.fitter)
    return on_shared_days(rivals | {OWN: own}) if own else {}


def own_table(own: Scored) -> Table:
    """In the layout that `riskbrief backtest` reads, so that these forecasts can be put through the tests too."""
    return table({"date": own.dates, "pnl": own.realized} | own.numbers, key="date")
