"""How much of a book rests on its own prices, and which prices look faulty by enough to matter to the total."""

import datetime
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from riskbrief.analysis.arrays import Floats
from riskbrief.analysis.backtests.traffic_light import RECENT_DAYS
from riskbrief.analysis.book.attribution import recent, weighted
from riskbrief.analysis.book.context import BookContext
from riskbrief.analysis.book.packing import unpack
from riskbrief.analysis.chapters.data_checks import FULL_YEARS
from riskbrief.analysis.doubts import doubtful_moves
from riskbrief.analysis.gaps import FLAT_CLOSES
from riskbrief.analysis.holdings import Position
from riskbrief.analysis.market import as_dates
from riskbrief.analysis.measures import MAIN_VAR
from riskbrief.analysis.results import Chapter, Table
from riskbrief.analysis.tables import chapter, table, table_of_tuples

LONGEST_HOLIDAY = 2  # trading days; a close that is older is stale
NOTABLE_SHARE = 0.1  # of the book: more that is proxied, stale or left out needs attention
# A doubtful move matters if it changes today's volatility by this share, made a recent exception, or dwarfs the VaR.
NOTABLE_EFFECT, DWARFS = 0.02, 3
GAPS = ("left_out", "proxied", "stale", "shut", "completed")
UNDEFINED = {
    "value": "neither the holdings nor the prices give it",
    "share": "its value is not known",
    "last_close": "it has no closes of its own",
    "correlation": "nothing was fitted",
}


def compute(context: BookContext) -> Chapter:
    book, gaps, flags = context.book, gaps_table(context), doubts_table(context)
    shares = {gap: sum(share or 0 for share in gaps.where(gap=gap)["share"]) for gap in GAPS}
    unvalued, years = gaps["value"].count(None), (book.dates[-1] - book.start).days / 365.25
    notable = unvalued or shares["left_out"] + shares["proxied"] + shares["stale"] >= NOTABLE_SHARE
    doubts, last_rates = flags.where(matters=True), last_rate_dates(context)
    oldest_rate = min(last_rates.values(), default=book.dates[-1])
    return chapter(
        findings={
            "history": "full" if years >= FULL_YEARS else "short",
            "data": "flagged" if flags.rows else "no flags",
            "doubt": "open" if doubts.rows else "none",
            "gaps": "notable" if notable else "slight" if gaps.rows else "none",
        },
        values={
            "first_date": book.start,
            "earliest_date": book.dates[0],
            "closes": context.window.stop - context.window.start + 1,
            "years": years,
            "share_left_out": shares["left_out"],
            "share_proxied": shares["proxied"],
            "share_stale": shares["stale"],
            "share_shut": shares["shut"],
            "share_completed": shares["completed"],
            "unvalued": unvalued,
            "old_rates": ", ".join(code for code, day in last_rates.items() if day < book.dates[-1]),
            "oldest_rate": oldest_rate,
            "proxy_residual": book.proxy_residual,
            "longest_holiday": LONGEST_HOLIDAY,
            "flat_closes": FLAT_CLOSES,
        },
        tables={"gaps": gaps, "flags": flags, "doubts": doubts},
    )


def last_rate_dates(context: BookContext) -> dict[str, datetime.date]:
    """Return the date of the latest exchange rate of each foreign currency that is held."""
    codes = sorted({position.currency for position in context.held.values()} - {""})
    return {code: unpack(context.book.rates[code]).dates[-1].item() for code in codes}


def gaps_table(context: BookContext) -> Table:
    """List each holding that does not rest wholly on current closes of its own, the largest first."""
    values, excluded = context.positions.values, context.book.today.excluded
    rows: list[tuple[Any, ...]] = [(each.instrument, "left_out", each.value, "", None, 0, np.nan) for each in excluded]
    for column, position in context.held.items():
        if values[column] and position.kind != "cash":
            rows += [
                (position.instrument, gap, values[column], *rest) for gap, *rest in _gaps(context, column, position)
            ]
    rows.sort(key=lambda row: -abs(np.inf if row[2] is None else row[2]))
    names = ("instrument", "gap", "value", "proxy", "last_close", "estimated_days", "correlation")
    columns: dict[str, Any] = {name: [row[index] for row in rows] for index, name in enumerate(names)}
    whole = context.positions.gross + sum(abs(each.value or 0) for each in excluded)
    columns["share"] = np.abs(np.array(columns["value"], dtype=float)) / (whole or 1)
    return table(columns, key=("instrument", "gap"), undefined=UNDEFINED)


def _gaps(context: BookContext, column: int, position: Position) -> Iterator[tuple[Any, ...]]:
    observed = context.history.observed
    changes, last_close = observed.changes[context.window, column], int(observed.last_close[column])
    estimated, age = int(np.isnan(changes).sum()), context.last - last_close
    details = (
        position.proxy,
        context.book.dates[last_close] if last_close >= 0 else None,
        estimated,
        context.history.correlations.get(column, np.nan) if estimated else np.nan,
    )
    if position.proxy and np.isnan(changes[-1]):
        yield "proxied", *details
        return
    if age > LONGEST_HOLIDAY or (position.kind != "yield" and not changes[1 - FLAT_CLOSES :].any()):
        yield "stale", *details
    elif age:
        yield "shut", *details
    if estimated > context.book.max_gap_days:
        yield "completed", *details


def _checked_series(context: BookContext) -> Iterator[tuple[str, Floats, Floats]]:
    """Yield each price and exchange rate: its name, and for each day its log return and the money exposed to it."""
    observed, positions, window = context.history.observed, context.positions, context.window
    rate_returns = np.diff(np.log(observed.rates), axis=0, prepend=np.nan)[window]
    returns: dict[str, Floats] = {}
    exposed: dict[str, Floats] = defaultdict(lambda: np.zeros(len(rate_returns)))
    for column, position in context.held.items():
        scale = positions.sensitivities[column] if position.kind == "yield" else 1  # as the bond's own return
        own = observed.changes[window, column]
        if position.symbol:
            returns[position.symbol] = scale * own
            exposed[position.symbol] += positions.values[column]
        if position.proxy:
            returns[position.proxy] = scale * observed.proxy_changes[column][window]
            exposed[position.proxy] += positions.values[column] * np.isnan(own)
        if position.currency:
            returns[position.currency] = rate_returns[:, observed.currency_of[column]]
            exposed[position.currency] += positions.currency_exposures[column]
    return ((name, each, exposed[name]) for name, each in returns.items())


def doubts_table(context: BookContext) -> Table:
    """List the doubtful moves, oldest first. `effect` is the day's profit that a fault would explain."""
    stream, var, rows = context.stream, context.risk[MAIN_VAR.name], []
    weighed = recent(slice(0, len(stream.pnl)))
    volatility = np.linalg.norm(weighted(stream.pnl[weighed, None]))
    for name, returns, money in _checked_series(context):
        moves, settled = doubtful_moves(stream.dates, returns), context.book.doubts.get(name)
        for row in np.flatnonzero(~np.isin(moves.dates, as_dates(settled.real if settled else ()))):
            move = moves.where(np.arange(len(moves.rows)) == row)
            effects = money * np.nan_to_num(np.expm1(returns) - np.expm1(move.removed_from(returns)))
            day, without = int(move.rows[0]), np.linalg.norm(weighted((stream.pnl - effects)[weighed, None]))
            size, is_recent = np.abs(effects).max(), day >= len(returns) - RECENT_DAYS
            matters = abs(without - volatility) > NOTABLE_EFFECT * volatility or size > var * (
                1 if is_recent else DWARFS
            )
            rows.append((move.dates[0], name, move.kinds[0], move.ratios[0], effects[day], bool(matters)))
    names = ("date", "instrument", "kind", "size", "effect", "matters")
    return table_of_tuples(names, sorted(rows), key=("date", "instrument"))
