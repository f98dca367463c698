"""The chart that ends page one: the last returns with the VaR for each, then the day that is forecast."""

import numpy as np

from riskbrief.analysis.backtests.scores import hits
from riskbrief.analysis.backtests.traffic_light import RECENT_DAYS
from riskbrief.analysis.context import Context
from riskbrief.analysis.results import Chapter
from riskbrief.analysis.tables import chapter, table

UNDEFINED = {"realized": "the day is still to come", "var_99": "too little history for a forecast of that day"}


def compute(context: Context) -> Chapter:
    market, forecasts = context.market, context.forecasts
    var = np.concatenate([np.full(forecasts.first + 1, np.nan), forecasts.models["headline"].var["var_99"]])
    realized = np.append(market.returns, np.nan)
    columns = {
        "date": np.append(market.dates, forecasts.target_dates[-1]),
        "realized": realized,
        "var_99": var,
        "exception": hits(realized, var),
    }
    recent = {name: column[-RECENT_DAYS - 1 :] for name, column in columns.items()}
    return chapter(tables={"recent_days": table(recent, key="date", undefined=UNDEFINED, export=False)})
