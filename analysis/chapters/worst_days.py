"""The worst days and the deepest drawdowns, with what each model said the evening before."""

from typing import Any

import numpy as np

from riskbrief.analysis.arrays import Dates, Floats, Ints
from riskbrief.analysis.backtests.drawdowns import Drawdown, below_peak, deepest
from riskbrief.analysis.backtests.scores import hits
from riskbrief.analysis.backtests.traffic_light import STATUS_LEVEL
from riskbrief.analysis.context import Context
from riskbrief.analysis.forecast import Forecasts
from riskbrief.analysis.market import Market, as_dates
from riskbrief.analysis.results import Chapter, Table
from riskbrief.analysis.tables import chapter, table, table_of_rows
from riskbrief.analysis.thinning import outline

DAYS_SHOWN = 6
DRAWDOWNS_SHOWN = 5
NO_FORECAST = "the walk-forward had not started"
DURING_UNDEFINED = dict.fromkeys(["var_99_at_peak", "exceptions", "expected"], f"{NO_FORECAST} at the peak")


def compute(context: Context) -> Chapter:
    market, forecasts = context.market, context.forecasts
    closes, dates = np.array(context.inputs.prices.closes), as_dates(context.inputs.prices.dates)
    worst, scored = worst_of(market.returns), worst_of(forecasts.realized)
    falls, depth = deepest(closes, DRAWDOWNS_SHOWN), below_peak(closes)
    kept = outline(dates, depth, points=1000)
    tables = {
        "worst_days": worst_days(market, forecasts, worst),
        "below_peak": table({"date": dates[kept], "depth": depth[kept]}, key="date", export=False),
    }
    if len(scored):
        tables["evening_before"] = evening_before(forecasts, scored)
    if falls:
        tables["drawdowns"] = drawdowns(falls, dates, forecasts)
        tables["drawdown_forecasts"] = drawdown_forecasts(falls, dates, forecasts)
    exceeded = hits(forecasts.realized, forecasts.models["headline"].var["var_99"][:-1])[scored]
    return chapter(
        findings={"worst_day": worst_day_in_words(tables["worst_days"])},
        values={
            "first_scored": forecasts.target_dates[0],
            "worst_days_without_forecast": (worst <= forecasts.first).sum(),
            "worst_scored_days": len(scored),
            "worst_scored_days_exceeded": exceeded.sum(),
            "below_peak": depth[-1],
            "peak_date": dates[depth == 0][-1],
        },
        tables=tables,
    )


def worst_of(returns: Floats) -> Ints:
    """The days of the largest losses, worst first."""
    lowest = np.argsort(returns, kind="stable")[:DAYS_SHOWN]
    return lowest[returns[lowest] < 0]


def worst_day_in_words(worst: Table) -> str:
    if not worst.rows:
        return "no loss"
    return {None: "before the forecasts", True: "beyond the VaR", False: "within the VaR"}[worst["exceeded"][0]]


def worst_days(market: Market, forecasts: Forecasts, days: Ints) -> Table:
    """The worst days of the whole window, with the headline's VaR where there was one."""
    var = np.r_[np.full(forecasts.first + 1, np.nan), forecasts.models["headline"].var["var_99"]][days]
    columns = {
        "date": market.dates[days],
        "realized": market.returns[days],
        "var_99": var,
        "exceeded": np.where(np.isnan(var), np.array(None), hits(market.returns[days], var)),
    }
    return table(columns, key="date", undefined=dict.fromkeys(["var_99", "exceeded"], NO_FORECAST))


def evening_before(forecasts: Forecasts, days: Ints) -> Table:
    """The worst scored days, with every model's forecast."""
    rows = [
        {
            "date": forecasts.target_dates[day],
            "model": name,
            "realized": forecasts.realized[day],
            "var_99": forecast.var["var_99"][day],
            "es_975": forecast.es_975[day],
            "p_loss": forecast.p_loss[day],
            "exceeded": hits(forecasts.realized[day], forecast.var["var_99"][day]),
        }
        for day in days
        for name, forecast in forecasts.models.items()
    ]
    return table_of_rows(rows, key=("date", "model"))


def drawdowns(falls: list[Drawdown], dates: Dates, forecasts: Forecasts) -> Table:
    rows = [
        {
            "peak": dates[fall.peak],
            "trough": dates[fall.trough],
            "recovery": np.datetime64("NaT", "D") if fall.recovery is None else dates[fall.recovery],
            "depth": fall.depth,
            "days_down": fall.trough - fall.peak,
        }
        | during(fall, forecasts, "headline")
        for fall in falls
    ]
    return table_of_rows(rows, key="peak", undefined=DURING_UNDEFINED | {"recovery": "the peak is not yet regained"})


def drawdown_forecasts(falls: list[Drawdown], dates: Dates, forecasts: Forecasts) -> Table:
    rows = [
        {"peak": dates[fall.peak], "model": name} | during(fall, forecasts, name)
        for fall in falls
        for name in forecasts.models
    ]
    return table_of_rows(rows, key=("peak", "model"), undefined=DURING_UNDEFINED)


def during(fall: Drawdown, forecasts: Forecasts, model: str) -> dict[str, Any]:
    """A model's 99% VaR on the evening of the peak, and its exceptions on the way down."""
    start, stop = fall.peak - 1 - forecasts.first, fall.trough - 1 - forecasts.first  # close i ends return i - 1
    if start < 0:
        return dict.fromkeys(DURING_UNDEFINED)
    var = forecasts.models[model].var["var_99"][start:stop]
    exceptions = hits(forecasts.realized[start:stop], var).sum()
    return {"var_99_at_peak": var[0], "exceptions": exceptions, "expected": len(var) * STATUS_LEVEL}
