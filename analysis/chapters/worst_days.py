"""The worst days and the deepest drawdowns, with what each model said the evening before."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal, TypedDict

import numpy as np

from riskbrief.analysis.arrays import Dates, Floats, Ints
from riskbrief.analysis.backtests.drawdowns import Drawdown, below_peak, deepest
from riskbrief.analysis.context import Context
from riskbrief.analysis.market import Market, as_dates
from riskbrief.analysis.measures import MAIN_ES, MAIN_VAR
from riskbrief.analysis.results import Chapter, Table
from riskbrief.analysis.scored import Scored, hits
from riskbrief.analysis.tables import chapter, table, table_of_rows
from riskbrief.analysis.thinning import outline

DAYS_SHOWN = 6
DRAWDOWNS_SHOWN = 5
NO_FORECAST = "the walk-forward had not started"
DURING_UNDEFINED = dict.fromkeys(["var_99_at_peak", "exceptions", "expected"], f"{NO_FORECAST} at the peak")


class Findings(TypedDict):
    worst_day: Literal["beyond the VaR", "within the VaR", "before the forecasts", "no loss"]


def compute(context: Context) -> Chapter:
    market, record = context.market, context.record
    models = context.forecasts.scored | {"headline": record}
    closes, dates = np.array(context.inputs.prices.closes), as_dates(context.inputs.prices.dates)
    worst, scored = worst_days(market, record), worst_of(record.realized)
    held = 1 / closes if context.is_short else closes
    falls, depth = deepest(held, DRAWDOWNS_SHOWN), below_peak(held)
    if context.is_short:  # its loss is the price's rise from a low
        falls, depth = [replace(fall, depth=fall.depth / (1 - fall.depth)) for fall in falls], depth / (1 - depth)
    kept = outline(dates, depth, points=1000)
    tables = {
        "worst_days": worst,
        "below_peak": table({"date": dates[kept], "depth": depth[kept]}, key="date", export=False),
    }
    if len(scored):
        tables["evening_before"] = evening_before(context, models, record.rows(scored))
    if falls:
        tables["drawdowns"] = drawdowns(falls, dates, record)
        tables["drawdown_forecasts"] = drawdown_forecasts(falls, dates, models)
    return chapter(
        findings=conclusion(worst["exceeded"]),
        values={
            "first_scored": record.dates[0],
            "worst_days_without_forecast": worst["exceeded"].count(None),
            "worst_scored_days": len(scored),
            "worst_scored_days_exceeded": record.hits()[scored].sum(),
            "below_peak": depth[-1],
            "peak_date": dates[depth == 0][-1],
        },
        tables=tables,
    )


def worst_of(returns: Floats) -> Ints:
    """The days of the largest losses, worst first."""
    lowest = np.argsort(returns, kind="stable")[:DAYS_SHOWN]
    return lowest[returns[lowest] < 0]


def conclusion(exceeded: list[bool | None]) -> Findings:
    if not exceeded or exceeded[0] is None:
        return Findings(worst_day="before the forecasts" if exceeded else "no loss")
    return Findings(worst_day="beyond the VaR" if exceeded[0] else "within the VaR")


def worst_days(market: Market, record: Scored) -> Table:
    """The worst days of the whole window, with the headline's VaR where there was one."""
    days = worst_of(market.returns)
    var = record.on(market.dates[days])[MAIN_VAR.name]
    columns = {
        "date": market.dates[days],
        "realized": market.returns[days],
        MAIN_VAR.name: var,
        "exceeded": np.where(np.isnan(var), np.array(None), hits(market.returns[days], var)),
    }
    return table(columns, key="date", undefined=dict.fromkeys([MAIN_VAR.name, "exceeded"], NO_FORECAST))


def evening_before(context: Context, models: Mapping[str, Scored], worst: Scored) -> Table:
    """The headline's worst days, with the forecast of every model that had started by then."""
    chances = context.forecasts.chances.on(worst.dates)
    chances["headline"] = context.forecasts.headline_scored.on(worst.dates)["p_loss"]
    said = {name: scored.on(worst.dates) for name, scored in models.items()}
    rows = [
        {"date": date, "model": name, "realized": realized}
        | {each.name: numbers[each.name][day] for each in (MAIN_VAR, MAIN_ES)}
        | {"p_loss": chances[name][day], "exceeded": None if np.isnan(var) else hits(realized, var)}
        for day, (date, realized) in enumerate(zip(worst.dates, worst.realized, strict=True))
        for name, numbers in said.items()
        for var in [numbers[MAIN_VAR.name][day]]
    ]
    undefined = dict.fromkeys([MAIN_VAR.name, MAIN_ES.name, "p_loss", "exceeded"], NO_FORECAST)
    return table_of_rows(rows, key=("date", "model"), undefined=undefined)


def drawdowns(falls: list[Drawdown], dates: Dates, record: Scored) -> Table:
    rows = [
        {
            "peak": dates[fall.peak],
            "trough": dates[fall.trough],
            "recovery": np.datetime64("NaT", "D") if fall.recovery is None else dates[fall.recovery],
            "depth": fall.depth,
            "days_down": fall.trough - fall.peak,
        }
        | during(fall, dates, record)
        for fall in falls
    ]
    return table_of_rows(rows, key="peak", undefined=DURING_UNDEFINED | {"recovery": "the peak is not yet regained"})


def drawdown_forecasts(falls: list[Drawdown], dates: Dates, models: Mapping[str, Scored]) -> Table:
    rows = [
        {"peak": dates[fall.peak], "model": name} | during(fall, dates, scored)
        for fall in falls
        for name, scored in models.items()
    ]
    return table_of_rows(rows, key=("peak", "model"), undefined=DURING_UNDEFINED)


def during(fall: Drawdown, dates: Dates, scored: Scored) -> dict[str, Any]:
    """A model's main VaR on the evening of the peak, and its exceptions on the way down."""
    if dates[fall.peak + 1] not in scored.dates:
        return dict.fromkeys(DURING_UNDEFINED)
    down = scored.rows((scored.dates > dates[fall.peak]) & (scored.dates <= dates[fall.trough]))
    return {
        "var_99_at_peak": down[MAIN_VAR][0],
        "exceptions": down.hits().sum(),
        "expected": len(down) * MAIN_VAR.level,
    }
