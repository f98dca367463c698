"""Every model on the same days: their forecasts, their scores against the benchmark, and their backtests."""

from collections.abc import Mapping
from typing import Literal, TypedDict

import numpy as np

from riskbrief.analysis.arrays import Dates, Floats
from riskbrief.analysis.backtests import traffic_light as light
from riskbrief.analysis.backtests.battery import ES_NOT_A_LOSS, too_short
from riskbrief.analysis.backtests.comparison import FEWEST_COMPARED_DAYS, SET_CONFIDENCE, Contest, contest
from riskbrief.analysis.backtests.standings import BENCHMARK, brier_skill, level_scores, relative_losses, standings
from riskbrief.analysis.context import Context
from riskbrief.analysis.forecast import Forecast, Forecasts
from riskbrief.analysis.measures import MAIN_ES, MAIN_VAR, ONE_DAY
from riskbrief.analysis.results import Chapter, Table
from riskbrief.analysis.scored import Scored
from riskbrief.analysis.tables import cells, chapter, table, table_of_rows
from riskbrief.analysis.thinning import outline

# Honest models gain a few per cent on GARCH, and one that sees a day ahead gains about 30%.
IMPLAUSIBLE_GAIN = 0.1
# A line may fall this many times as far as the typical model's before the chart lets it leave.
CHART_REACH = 8
POINTS_PER_LINE = 400


class Findings(TypedDict):
    headline_against_benchmark: Contest
    headline_against_base_rate: Contest
    confidence_set: Literal["includes the headline", "excludes the headline", "not tested"]
    lowest_loss: str  # a model's name
    gains: Literal["plausible", "implausibly large"]


def compute(context: Context) -> Chapter:
    forecasts, models = context.forecasts, context.forecasts.scored
    days, tables = models[BENCHMARK].dates, {"forecasts": forecast_table(forecasts)}
    if missing := too_short(len(days), "scoring the models"):
        return Chapter(tables=tables, missing=missing)
    paths, tests = cumulative_gains(models), context.chapter("exceptions").tables["backtests"]
    too_low = off_chart(paths)
    tables |= {
        "standings": standings(models, context.study.seed),
        "level_scores": level_scores(models),
        "brier_skill": brier_skill(forecasts.chances, context.study.loss_threshold),
        "backtest_summary": backtest_summary(models | {"headline": context.record}, tests),
        "cumulative_gain": cumulative_gain_table(days, paths),
        "off_chart": table({"model": too_low}, key="model", export=False),
    }
    values = {
        "scored_days": len(days),
        "fewest_compared_days": FEWEST_COMPARED_DAYS,
        "recent_days": min(len(days), light.RECENT_DAYS),
        "benchmark": BENCHMARK,
        "set_confidence": SET_CONFIDENCE,
        "implausible_gain": IMPLAUSIBLE_GAIN,
        "chart_floor": min(0, *(path.min() for name, path in paths.items() if name not in too_low)),
    }
    return chapter(findings=conclusions(tables["standings"], tables["brier_skill"]), values=values, tables=tables)


def conclusions(standings: Table, skills: Table) -> Findings:
    headline, skill = standings.row(model="headline"), skills.row(model="headline")
    member = headline["in_confidence_set"]
    implausible = any(
        row["mean_gain"] > IMPLAUSIBLE_GAIN and contest(row["dm_statistic"], row["dm_p"]) == "lower loss"
        for row in standings.rows
    )
    return Findings(
        headline_against_benchmark=contest(headline["dm_statistic"], headline["dm_p"]),
        headline_against_base_rate=contest(skill["dm_statistic"], skill["dm_p"]),
        confidence_set="not tested"
        if member is None
        else "includes the headline"
        if member
        else "excludes the headline",
        lowest_loss=standings["model"][0],
        gains="implausibly large" if implausible else "plausible",
    )


def forecast_table(forecasts: Forecasts) -> Table:
    """One row per day and model. The headline may start earlier, and the logistic gives a probability only."""
    models = {name: forecast.numbers for name, forecast in forecasts.models.items()}
    no_risk = {each.name: np.full(len(forecasts.dates), np.nan) for each in ONE_DAY}
    if forecasts.logistic_p_loss is not None:
        models["logistic"] = no_risk | {"p_loss": forecasts.logistic_p_loss}
    realized = np.append(forecasts.chances.realized, np.nan)
    days = table(
        {"date": forecasts.dates, "target_date": forecasts.target_dates, "realized": realized},
        key="date",
        undefined={"realized": "the target day has not closed yet"},
    )
    numbers = table(
        {name: np.column_stack([each[name] for each in models.values()]).ravel() for name in models["headline"]},
        key=(),
        undefined=dict.fromkeys(no_risk, "the logistic regression gives the loss probability only"),
    )
    # The models share each day's cells: on a century of days that saves about 30 MB.
    shared = {name: [cell for cell in column for _ in models] for name, column in days.columns.items()}
    columns = {"date": shared["date"], "target_date": shared["target_date"], "model": cells([*models]) * len(realized)}
    columns |= numbers.columns | {"realized": shared["realized"]}
    if forecasts.early:
        early = early_rows(forecasts, forecasts.early)
        columns = {name: early[name] + column for name, column in columns.items()}
    return Table(("date", "model"), columns, days.undefined | numbers.undefined)


def early_rows(forecasts: Forecasts, early: Forecast) -> Table:
    """The headline's forecasts from before the other models start."""
    days, market = early.periods[0].days, forecasts.market
    following = slice(days.start + 1, days.stop + 1)
    columns = {"date": market.dates[days], "target_date": market.dates[following], **early.numbers}
    realized = market.returns[following]
    return table(columns | {"model": ["headline"] * len(realized), "realized": realized}, key="date")


def backtest_summary(models: Mapping[str, Scored], backtests: Table) -> Table:
    """Each model's traffic light; and over the whole history, the p-values of its main VaR and ES."""
    rows = []
    for name, scored in models.items():
        tests, exceptions = backtests.where(model=name, span="whole"), scored.hits()
        rows.append(
            {"model": name, "recent_exceptions": exceptions[-light.RECENT_DAYS :].sum()}
            | {"zone": light.recent_zone(exceptions)}
            | {row["test"]: row["p_value"] for row in tests.rows if row["measure"] in (MAIN_VAR.name, MAIN_ES.name)}
            | {"rejections": sum(tests["rejected"]), "tests": len(tests["rejected"])}
        )
    return table_of_rows(rows, key="model", undefined={"z2": ES_NOT_A_LOSS}, export=False)


def cumulative_gains(models: Mapping[str, Scored]) -> dict[str, Floats]:
    """The loss saved so far, as a share of the benchmark's loss over all days. Each path ends at its mean_gain."""
    losses = relative_losses(models)
    return {name: np.cumsum(losses[BENCHMARK] - own) / len(own) for name, own in losses.items() if name != BENCHMARK}


def off_chart(paths: dict[str, Floats]) -> list[str]:
    """The models that fall so far that showing all of their path would flatten the rest. Never the headline."""
    typical = np.median([np.abs(path).max() for path in paths.values()])
    return [name for name, path in paths.items() if name != "headline" and path.min() < -CHART_REACH * typical]


def cumulative_gain_table(dates: Dates, paths: dict[str, Floats]) -> Table:
    kept = {name: outline(dates, path, points=POINTS_PER_LINE) for name, path in paths.items()}
    columns = {
        "model": np.repeat(list(kept), [len(days) for days in kept.values()]),
        "date": np.concatenate([dates[days] for days in kept.values()]),
        "gain": np.concatenate([paths[name][days] for name, days in kept.items()]),
    }
    return table(columns, key=("model", "date"), export=False)
