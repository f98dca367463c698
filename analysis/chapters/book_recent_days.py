"""The chart that ends a book's page one: the last days' profit and loss with the VaR for each, in money."""

import numpy as np

from riskbrief.analysis.backtests.traffic_light import RECENT_DAYS
from riskbrief.analysis.book.context import BookContext
from riskbrief.analysis.chapters.recent_days import UNDEFINED
from riskbrief.analysis.measures import MAIN_VAR
from riskbrief.analysis.results import Chapter
from riskbrief.analysis.scored import hits
from riskbrief.analysis.tables import chapter, table


def compute(context: BookContext) -> Chapter:
    dates, record = context.stream.dates[-RECENT_DAYS:], context.record
    realized = np.append(context.stream.pnl[-RECENT_DAYS:], np.nan)
    realized[:-1][np.isin(dates, record.dates)] = record.realized[np.isin(record.dates, dates)]
    var = np.append(record.on(dates)[MAIN_VAR.name], context.risk[MAIN_VAR.name])
    columns = {
        "date": np.append(dates, np.datetime64(context.inputs.target_date)),
        "realized": realized,
        MAIN_VAR.name: var,
        "exception": hits(realized, var),
    }
    return chapter(tables={"recent_days": table(columns, key="date", undefined=UNDEFINED, export=False)})
