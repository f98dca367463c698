"""The chart that ends page one: the last returns with the VaR for each, then the day that is forecast."""

import numpy as np

from riskbrief.analysis.backtests.traffic_light import RECENT_DAYS
from riskbrief.analysis.context import Context
from riskbrief.analysis.measures import MAIN_VAR
from riskbrief.analysis.results import Chapter
from riskbrief.analysis.scored import hits
from riskbrief.analysis.tables import chapter, table

UNDEFINED = {"realized": "the day is still to come", MAIN_VAR.name: "too little history for a forecast of that day"}


def compute(context: Context) -> Chapter:
    dates, forecasts = context.market.dates[-RECENT_DAYS:], context.forecasts
    realized = np.append(context.market.returns[-RECENT_DAYS:], np.nan)
    var = np.append(context.record.on(dates)[MAIN_VAR.name], forecasts.models["headline"].latest[MAIN_VAR.name])
    columns = {
        "date": np.append(dates, forecasts.target_dates[-1]),
        "realized": realized,
        MAIN_VAR.name: var,
        "exception": hits(realized, var),
    }
    return chapter(tables={"recent_days": table(columns, key="date", undefined=UNDEFINED, export=False)})
