"""The models compared on today's book through history, with every forecast in money."""

import numpy as np
from msgspec.structs import replace

from riskbrief.analysis.book.context import BookContext
from riskbrief.analysis.chapters import league
from riskbrief.analysis.measures import ONE_DAY
from riskbrief.analysis.results import Chapter, Table
from riskbrief.analysis.tables import table


def compute(context: BookContext) -> Chapter:
    if missing := context.chapter("exceptions").missing or (not context.stream.scale.gross and "the book has no risk"):
        return Chapter(missing=missing, tables={"book_forecasts": book_forecasts(context)})
    found = league.compute(context)
    tables = {name: each for name, each in found.tables.items() if name != "forecasts"}
    return replace(found, tables=tables | {"book_forecasts": book_forecasts(context)})


def book_forecasts(context: BookContext) -> Table:
    forecasts, stream = context.forecasts, context.stream
    models = forecasts.models
    pnl = np.append(stream.pnl, np.nan)[np.searchsorted(stream.dates, forecasts.dates) + 1]
    columns = {
        "date": np.tile(forecasts.dates, len(models)),
        "target_date": np.tile(forecasts.target_dates, len(models)),
        "model": np.repeat(list(models), len(pnl)),
        **{
            measure.name: stream.scale.money(np.concatenate([each.numbers[measure.name] for each in models.values()]))
            for measure in ONE_DAY
        },
        "pnl": np.tile(pnl, len(models)),
    }
    return table(columns, key=("date", "model"), undefined={"pnl": "the day is still to come"})
