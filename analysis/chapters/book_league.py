"""The models compared on today's book through history, with every forecast in money."""

import numpy as np
from msgspec.structs import replace

from riskbrief.analysis.book.context import BookContext
from riskbrief.analysis.chapters import league
from riskbrief.analysis.measures import MAIN_VAR, ONE_DAY
from riskbrief.analysis.results import Chapter, Table
from riskbrief.analysis.tables import table


def compute(context: BookContext) -> Chapter:
    if missing := context.chapter("exceptions").missing or (not context.stream.scale.gross and "the book has no risk"):
        return Chapter(missing=missing, tables={"book_forecasts": book_forecasts(context)})
    found = league.compute(context)
    tables = {name: each for name, each in found.tables.items() if name != "forecasts"}
    return replace(found, tables=tables | {"book_forecasts": book_forecasts(context)})


def book_forecasts(context: BookContext) -> Table:
    models, dates = context.forecasts_in_money, context.stream.dates
    counts = [len(numbers[MAIN_VAR.name]) for numbers in models.values()]
    days = np.concatenate([np.arange(len(dates) - count, len(dates)) for count in counts])
    columns = {
        "date": dates[days],
        "target_date": np.append(dates, np.datetime64(context.inputs.target_date))[days + 1],
        "model": np.repeat(list(models), counts),
        **{each.name: np.concatenate([numbers[each.name] for numbers in models.values()]) for each in ONE_DAY},
        "pnl": np.append(context.stream.pnl, np.nan)[days + 1],
    }
    return table(columns, key=("date", "model"), undefined={"pnl": "the day is still to come"})
