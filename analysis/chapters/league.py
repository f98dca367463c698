"""Every model on the same days: their forecasts, their scores against the benchmark, and their backtests."""

import numpy as np

from riskbrief.analysis.arrays import Floats
from riskbrief.analysis.backtests import traffic_light as light
from riskbrief.analysis.backtests.battery import ES_NOT_A_LOSS, too_short
from riskbrief.analysis.backtests.comparison import FEWEST_COMPARED_DAYS, SET_CONFIDENCE, in_words
from riskbrief.analysis.backtests.scores import hits
from riskbrief.analysis.backtests.standings import BENCHMARK, brier_skill, relative_losses, standings
from riskbrief.analysis.context import Context
from riskbrief.analysis.forecast import VAR_LEVELS, Forecasts
from riskbrief.analysis.results import Chapter, Table
from riskbrief.analysis.tables import cells, chapter, table, table_of_rows
from riskbrief.analysis.thinning import outline

RISK_MEASURES = (*VAR_LEVELS, "es_975")
# Honest models gain a few per cent on GARCH, and one that sees a day ahead gains about 30%.
IMPLAUSIBLE_GAIN = 0.1
# A line may fall this many times as far as the typical model's before the chart lets it leave.
CHART_REACH = 8
POINTS_PER_LINE = 400


def compute(context: Context) -> Chapter:
    forecasts, days = context.forecasts, len(context.forecasts.realized)
    tables = {"forecasts": forecast_table(forecasts)}
    if missing := too_short(days, "scoring the models"):
        return Chapter(tables=tables, missing=missing)

    paths = cumulative_gains(forecasts)
    too_low = off_chart(paths)
    tables |= {
        "standings": standings(forecasts, context.study.seed),
        "brier_skill": brier_skill(forecasts, forecasts.realized < context.study.loss_threshold),
        "backtest_summary": backtest_summary(forecasts, context.chapter("exceptions").tables["backtests"]),
        "cumulative_gain": cumulative_gain_table(forecasts, paths),
        "off_chart": table({"model": too_low}, key="model", export=False),
    }
    values = {
        "scored_days": days,
        "fewest_compared_days": FEWEST_COMPARED_DAYS,
        "recent_days": min(days, light.RECENT_DAYS),
        "benchmark": BENCHMARK,
        "set_confidence": SET_CONFIDENCE,
        "implausible_gain": IMPLAUSIBLE_GAIN,
        "chart_floor": min(0, *(path.min() for name, path in paths.items() if name not in too_low)),
    }
    return chapter(findings=conclusions(tables["standings"], tables["brier_skill"]), values=values, tables=tables)


def conclusions(standings: Table, skills: Table) -> dict[str, str]:
    headline, skill = standings.row(model="headline"), skills.row(model="headline")
    membership = {None: "not tested", True: "includes the headline", False: "excludes the headline"}
    implausible = any(
        row["mean_gain"] > IMPLAUSIBLE_GAIN and in_words(row["dm_statistic"], row["dm_p"]) == "lower loss"
        for row in standings.rows
    )
    return {
        "headline_against_benchmark": in_words(headline["dm_statistic"], headline["dm_p"]),
        "headline_against_base_rate": in_words(skill["dm_statistic"], skill["dm_p"]),
        "confidence_set": membership[headline["in_confidence_set"]],
        "lowest_loss": standings["model"][0],
        "gains": "implausibly large" if implausible else "plausible",
    }


def forecast_table(forecasts: Forecasts) -> Table:
    """One row per day and model. The logistic regression gives a probability only."""
    models = {
        name: [*(forecast.var[measure] for measure in VAR_LEVELS), forecast.es_975, forecast.p_loss]
        for name, forecast in forecasts.models.items()
    }
    if forecasts.logistic_p_loss is not None:
        models["logistic"] = [np.full(len(forecasts.dates), np.nan)] * len(RISK_MEASURES) + [forecasts.logistic_p_loss]
    by_column = np.array(list(models.values())).transpose(1, 2, 0).reshape(len(RISK_MEASURES) + 1, -1)
    days = table(
        {"date": forecasts.dates, "target_date": forecasts.target_dates, "realized": np.r_[forecasts.realized, np.nan]},
        key="date",
        undefined={"realized": "the target day has not closed yet"},
    )
    numbers = table(
        dict(zip((*RISK_MEASURES, "p_loss"), by_column, strict=True)),
        key=(),
        undefined=dict.fromkeys(RISK_MEASURES, "the logistic regression gives the loss probability only"),
    )
    # The models share each day's cells: on a century of days that saves about 30 MB.
    shared = {name: [cell for cell in column for _ in models] for name, column in days.columns.items()}
    columns = {name: shared[name] for name in ("date", "target_date")} | {
        "model": cells(list(models)) * len(days["date"])
    }
    columns |= numbers.columns | {"realized": shared["realized"]}
    return Table(("date", "model"), columns, days.undefined | numbers.undefined)


def backtest_summary(forecasts: Forecasts, backtests: Table) -> Table:
    """Each model's traffic light; and over the whole history, the p-values of its 99% VaR and of its ES."""
    rows = []
    for name, forecast in forecasts.models.items():
        recent = hits(forecasts.realized, forecast.var["var_99"][:-1])[-light.RECENT_DAYS :]
        tests = backtests.where(model=name, span="whole")
        rows.append(
            {"model": name, "recent_exceptions": recent.sum(), "zone": light.zone(int(recent.sum()), len(recent))}
            | {row["test"]: row["p_value"] for row in tests.rows if row["measure"] in ("var_99", "es_975")}
            | {"rejections": sum(tests["rejected"]), "tests": len(tests["rejected"])}
        )
    return table_of_rows(rows, key="model", undefined={"z2": ES_NOT_A_LOSS}, export=False)


def cumulative_gains(forecasts: Forecasts) -> dict[str, Floats]:
    """The loss saved so far, as a share of the benchmark's loss over all days. Each path ends at its mean_gain."""
    losses = relative_losses(forecasts)
    return {name: np.cumsum(losses[BENCHMARK] - own) / len(own) for name, own in losses.items() if name != BENCHMARK}


def off_chart(paths: dict[str, Floats]) -> list[str]:
    """The models that fall so far that showing all of their path would flatten the rest. Never the headline."""
    typical = np.median([np.abs(path).max() for path in paths.values()])
    return [name for name, path in paths.items() if name != "headline" and path.min() < -CHART_REACH * typical]


def cumulative_gain_table(forecasts: Forecasts, paths: dict[str, Floats]) -> Table:
    dates = forecasts.target_dates[:-1]
    kept = {name: outline(dates, path, points=POINTS_PER_LINE) for name, path in paths.items()}
    columns = {
        "model": np.repeat(list(kept), [len(days) for days in kept.values()]),
        "date": np.concatenate([dates[days] for days in kept.values()]),
        "gain": np.concatenate([paths[name][days] for name, days in kept.items()]),
    }
    return table(columns, key=("model", "date"), export=False)
