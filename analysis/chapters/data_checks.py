"""What was read, what was corrected, and what looks like a fault of the data rather than a move of the market."""

from dataclasses import replace

import numpy as np

from riskbrief.analysis.arrays import Dates, Floats
from riskbrief.analysis.backtests.traffic_light import RECENT_DAYS
from riskbrief.analysis.context import Context
from riskbrief.analysis.doubts import DoubtfulMoves, doubtful_moves
from riskbrief.analysis.inputs import WEEKS, Correction, Inputs
from riskbrief.analysis.market import as_dates
from riskbrief.analysis.models import headline
from riskbrief.analysis.results import Chapter, Table
from riskbrief.analysis.tables import chapter, table
from riskbrief.analysis.tomorrow import one_day_numbers
from riskbrief.analysis.walk_forward import periods_of

FULL_YEARS = 9.5
FLAT_CLOSES = 5
HOLE_DAYS = 3
HOLE_WEEKDAYS = 8  # where holidays are unknown: Golden Week and the Lunar New Year take up to seven
SMALLEST_SPIKE, SMALLEST_JUMP = 0.15, 0.63  # log returns; the second is about a halving

Flag = tuple[np.datetime64, str, float]


def compute(context: Context) -> Chapter:
    inputs, market = context.inputs, context.market
    dates, real = as_dates(inputs.prices.dates), as_dates(inputs.settings.doubts.real)
    years = (inputs.prices.dates[-1] - inputs.prices.dates[0]).days / 365.25
    hole_days = HOLE_WEEKDAYS if inputs.calendar in WEEKS and inputs.calendar != "every day" else HOLE_DAYS
    recent = market.dates[-RECENT_DAYS:][0]

    moves = doubtful_moves(market.dates, market.returns)
    moves = moves.where(~np.isin(moves.dates, real))
    sizes = np.abs(market.returns[moves.rows])
    is_jump = sizes >= np.where(moves.kinds == "reversed", SMALLEST_SPIKE, SMALLEST_JUMP)
    # A split or a large slip spoils every fit and backtest that holds it. Other moves are usually real, and fade.
    open_moves = moves.where(is_jump | (moves.kinds == "split_ratio") | (moves.dates >= recent))
    runs = [run for run in flats(dates, market.returns) + holes(dates, inputs, hole_days) if run[0] not in real]
    flags = [(day, "jump", ratio) for day, _, ratio in _rows(moves.where(is_jump))] + runs
    doubts = _rows(open_moves) + [run for run in runs if _last_day(run, dates) >= recent]
    return chapter(
        findings={
            "history": "full" if years >= FULL_YEARS else "short",
            "data": "flagged" if flags else "no flags",
            "doubt": "open" if doubts else "none",
        },
        values={
            "first_date": dates[0],
            "closes": len(dates),
            "years": years,
            "implied_days": 0 if market.implied is None else np.isfinite(market.implied).sum(),
            "returns": len(market.returns),
            "flags": len(flags),
            "flat_closes": FLAT_CLOSES,
            "hole_days": hole_days,
            "var_99_without_doubts": var_99_without(open_moves, context),
            "days_without_trading": sum(each.kind == "no_trading" for each in inputs.corrections),
        },
        undefined={"var_99_without_doubts": "no move is in doubt"},
        tables={
            "flags": _table(flags, key=("date", "kind")),
            "doubts": _table(_one_a_day(doubts), key="date"),
            "unusual": _table(_rows(moves) + runs, key=("date", "kind"), export=False),
            "corrections": corrections_table(inputs.corrections),
        },
    )


def _rows(moves: DoubtfulMoves) -> list[Flag]:
    return list(zip(moves.dates, moves.kinds.tolist(), moves.ratios.tolist(), strict=True))


def _last_day(run: Flag, dates: Dates) -> np.datetime64:
    """The last close of a flat run, or the first after a hole."""
    first, kind, size = run
    return np.datetime64(dates[np.searchsorted(dates, first) + (int(size) - 1 if kind == "flat" else 0)])


def _one_a_day(flags: list[Flag]) -> list[Flag]:
    """A flat run may start with a doubtful move, which is listed first and is the graver of the two."""
    return list({flag[0]: flag for flag in reversed(flags)}.values())


def _table(flags: list[Flag], *, key: str | tuple[str, ...], export: bool = True) -> Table:
    columns = {name: [flag[index] for flag in sorted(flags)] for index, name in enumerate(("date", "kind", "size"))}
    return table(columns, key=key, export=export)


def corrections_table(corrections: tuple[Correction, ...]) -> Table:
    columns = {
        "date": as_dates([each.date for each in corrections]),
        "kind": [each.kind for each in corrections],
        "factor": [each.factor for each in corrections],
        "by_user": [each.by_user for each in corrections],
    }
    return table(columns, key=("date", "kind"))


def var_99_without(moves: DoubtfulMoves, context: Context) -> float | None:
    """The headline's 99% VaR, as a log return, if these moves were faults and had been corrected."""
    if not len(moves.rows):
        return None
    market = replace(context.market, returns=moves.removed_from(context.market.returns))
    fit_at = periods_of(market.dates, headline.REFIT)[-1].fit_at
    return one_day_numbers(market, len(market.dates) - 1, fit_at, context.study, context.fitter)["var_99"]


def flats(dates: Dates, returns: Floats) -> list[Flag]:
    """Runs of identical closes, dated by the first of them."""
    edges = np.concatenate([[0], np.flatnonzero(returns) + 1, [len(dates)]])
    lengths = np.diff(edges)
    return [(dates[edges[run]], "flat", float(lengths[run])) for run in np.flatnonzero(lengths >= FLAT_CLOSES)]


def holes(dates: Dates, inputs: Inputs, fewest: int) -> list[Flag]:
    """Runs of trading days without a close, dated by the first day that is missing."""
    week = WEEKS.get(inputs.calendar, WEEKS["weekdays"])
    calendar = np.busdaycalendar([day in week for day in range(7)], as_dates(inputs.holidays))
    first_missing = np.busday_offset(dates[:-1] + 1, 0, roll="forward", busdaycal=calendar)
    missing = np.busday_count(dates[:-1] + 1, dates[1:], busdaycal=calendar)
    return [(first_missing[gap], "hole", float(missing[gap])) for gap in np.flatnonzero(missing >= fewest)]
