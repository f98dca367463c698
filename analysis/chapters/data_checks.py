"""What was read, and what in it looks like a fault of the data rather than a move of the market. Nothing is mended."""

import numpy as np

from riskbrief.analysis.arrays import Dates, Floats
from riskbrief.analysis.context import Context
from riskbrief.analysis.inputs import WEEKS, Inputs
from riskbrief.analysis.market import as_dates
from riskbrief.analysis.results import Chapter
from riskbrief.analysis.tables import chapter, table

FULL_YEARS = 9.5
FLAT_CLOSES = 5
HOLE_DAYS = 3
HOLE_WEEKDAYS = 8  # where holidays are unknown: Golden Week and the Lunar New Year take up to seven

RECENT_DAYS = 21
FAR = 15  # times the usual daily move
ROUND_RATIOS = np.log(np.arange(2, 11))  # any larger ratio is suspect, round or not
NEAR = 0.06  # the day's own move, on top of a split
SMALLEST_SPIKE = 0.15

Flag = tuple[np.datetime64, str, float]


def compute(context: Context) -> Chapter:
    inputs, market = context.inputs, context.market
    dates = as_dates(inputs.prices.dates)
    years = (inputs.prices.dates[-1] - inputs.prices.dates[0]).days / 365.25
    hole_days = HOLE_WEEKDAYS if inputs.calendar in WEEKS and inputs.calendar != "every day" else HOLE_DAYS
    flags = sorted(jumps(market.dates, market.returns) + flats(dates, market.returns) + holes(dates, inputs, hole_days))
    columns = {name: [flag[index] for flag in flags] for index, name in enumerate(("date", "kind", "size"))}
    return chapter(
        findings={"history": "full" if years >= FULL_YEARS else "short", "data": "flagged" if flags else "no flags"},
        values={
            "first_date": dates[0],
            "closes": len(dates),
            "years": years,
            "implied_days": 0 if market.implied is None else np.isfinite(market.implied).sum(),
            "returns": len(market.returns),
            "flags": len(flags),
            "flat_closes": FLAT_CLOSES,
            "hole_days": hole_days,
        },
        tables={"flags": table(columns, key=("date", "kind"))},
    )


def jumps(dates: Dates, returns: Floats) -> list[Flag]:
    """Likely splits and slips. The size is the close over the one before. The way back from a slip is not flagged."""
    found: list[int] = []
    for day in np.flatnonzero(np.abs(returns) >= SMALLEST_SPIKE).tolist():
        if found and found[-1] == day - 1 and _reverses(returns, day - 1):
            continue
        size = abs(returns[day])
        is_round = size > ROUND_RATIOS[-1] or np.abs(size - ROUND_RATIOS).min() < NEAR
        if (is_round or _reverses(returns, day)) and size > FAR * _usual_move(returns, day):
            found.append(day)
    return [(dates[day], "jump", float(np.exp(returns[day]))) for day in found]


def _reverses(returns: Floats, day: int) -> bool:
    return day + 1 < len(returns) and abs(returns[day] + returns[day + 1]) < 0.2 * abs(returns[day])


def _usual_move(returns: Floats, day: int) -> float:
    """The median size of the moves around a day. A real crash unsettles the days after it, and a slip does not."""
    around = np.abs(returns[max(0, day - RECENT_DAYS) : day + RECENT_DAYS + 1])
    return float(np.median(around[around > 0]))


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
