"""What was read, what was corrected, and what looks like a fault of the data rather than a move of the market."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal, TypedDict

import numpy as np

from riskbrief.analysis.backtests.traffic_light import RECENT_DAYS
from riskbrief.analysis.context import Context
from riskbrief.analysis.doubts import DoubtfulMoves, doubtful_moves
from riskbrief.analysis.gaps import FLAT_CLOSES, Gap, flats, holes, shortest_hole
from riskbrief.analysis.inputs import Correction
from riskbrief.analysis.market import as_dates
from riskbrief.analysis.measures import MAIN_VAR
from riskbrief.analysis.models import headline
from riskbrief.analysis.results import Chapter, Table
from riskbrief.analysis.tables import chapter, table, table_of_tuples
from riskbrief.analysis.tomorrow import one_day_numbers
from riskbrief.analysis.walk_forward import periods_of

FULL_YEARS = 9.5
SMALLEST_SPIKE, SMALLEST_JUMP = 0.15, 0.63  # log returns; the second is about a halving
LASTING = 0.2  # a doubtful log return of this size stays on page one until it is settled

Flag = tuple[np.datetime64, str, float]


class Findings(TypedDict):
    history: Literal["full", "short"]
    data: Literal["flagged", "no flags"]
    doubt: Literal["open", "none"]


def compute(context: Context) -> Chapter:
    inputs, market = context.inputs, context.price_market
    dates, real = as_dates(inputs.prices.dates), as_dates(inputs.settings.doubts.real)
    years = (inputs.prices.dates[-1] - inputs.prices.dates[0]).days / 365.25
    recent = market.dates[-RECENT_DAYS:][0]

    moves = doubtful_moves(market.dates, market.returns)
    moves = moves.where(~np.isin(moves.dates, real))
    sizes = np.abs(market.returns[moves.rows])
    is_jump = sizes >= np.where(moves.kinds == "reversed", SMALLEST_SPIKE, SMALLEST_JUMP)
    lasting = (sizes >= LASTING) & (moves.rows >= context.forecasts.models["headline"].periods[-1].fit_window.start)
    # A split or a large slip spoils every fit and backtest that holds it. Smaller moves are usually real, and fade.
    open_moves = moves.where(is_jump | (moves.kinds == "split_ratio") | lasting | (moves.dates >= recent))
    gaps = flats(dates, market.returns) + holes(dates, inputs.calendar, inputs.holidays)
    gaps = [gap for gap in gaps if gap.first not in real]
    flags = [(day, "jump", ratio) for day, _, ratio in _rows(moves.where(is_jump))] + _gap_rows(gaps)
    doubts = _rows(open_moves) + _gap_rows(gap for gap in gaps if gap.is_doubtful and gap.last >= recent)
    without = var_99_without(open_moves, context)
    return chapter(
        findings=Findings(
            history="full" if years >= FULL_YEARS else "short",
            data="flagged" if flags else "no flags",
            doubt="open" if doubts else "none",
        ),
        values={
            "first_date": dates[0],
            "closes": len(dates),
            "years": years,
            "implied_days": 0 if market.implied is None else np.isfinite(market.implied).sum(),
            "range_days": 0 if market.ranges is None else np.isfinite(market.ranges).sum(),
            "returns": len(market.returns),
            "flags": len(flags),
            "flat_closes": FLAT_CLOSES,
            "hole_days": shortest_hole(inputs.calendar),
            "var_99_without_doubts": without,
            "without_doubts_of_nav": without and context.of_value(without),
            "days_without_trading": sum(each.kind == "no_trading" for each in inputs.corrections),
        },
        undefined=dict.fromkeys(["var_99_without_doubts", "without_doubts_of_nav"], "no move is in doubt"),
        tables={
            "flags": _table(flags, key=("date", "kind")),
            "doubts": _table(_one_a_day(doubts), key="date"),
            "unusual": _table(_rows(moves) + _gap_rows(gaps), key=("date", "kind"), export=False),
            "corrections": corrections_table(inputs.corrections),
        },
    )


def _rows(moves: DoubtfulMoves) -> list[Flag]:
    return list(zip(moves.dates, moves.kinds.tolist(), moves.ratios.tolist(), strict=True))


def _gap_rows(gaps: Iterable[Gap]) -> list[Flag]:
    return [(gap.first, gap.kind, float(gap.days)) for gap in gaps]


def _one_a_day(flags: list[Flag]) -> list[Flag]:
    """A flat run may start with a doubtful move, which is listed first and is the graver of the two."""
    return list({flag[0]: flag for flag in reversed(flags)}.values())


def _table(flags: list[Flag], *, key: str | tuple[str, ...], export: bool = True) -> Table:
    return table_of_tuples(("date", "kind", "size"), sorted(flags), key=key, export=export)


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
    prices = context.price_market
    returns, ranges = moves.removed_from(prices.returns), prices.ranges
    if ranges is not None:
        ranges = np.where(returns == prices.returns, ranges, np.nan)  # a day's range holds its gap too
    market = replace(prices, returns=returns, ranges=ranges)
    market = market.mirrored if context.is_short else market
    fit_at = periods_of(market.dates, headline.REFIT)[-1].fit_at
    numbers = one_day_numbers(market, len(market.dates) - 1, fit_at, context.inputs.settings, context.fitter)
    return numbers[MAIN_VAR.name]
