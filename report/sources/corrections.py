"""Correct a series: leave out closes, and adjust for splits and payouts where the prices show that nobody has."""

import logging
from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate, compress, pairwise
from math import log
from operator import mul
from statistics import median

from msgspec.structs import replace

from riskbrief.analysis.inputs import Correction, Prices
from riskbrief.analysis.settings import DoubtSettings
from riskbrief.report.sources.series import Series

logger = logging.getLogger(__name__)

USUAL_DAYS = 60
VISIBLE = 5  # times the median daily move; a smaller step cannot be told from the day's own move
RANGES = ("opens", "highs", "lows")


def without(series: Series, left_out: Collection[Correction]) -> Series:
    """The series without the closes of these days."""
    if not left_out:
        return series
    days = {each.date for each in left_out}
    kept = [day not in days for day in series.prices.dates]
    aligned = {name: getattr(series, name) for name in (*RANGES, "first_seen")}
    return replace(
        series,
        prices=Prices(tuple(compress(series.prices.dates, kept)), tuple(compress(series.prices.closes, kept))),
        corrections=_in_order([*series.corrections, *left_out]),
        faults={day: fault for day, fault in series.faults.items() if day not in days},
        **{name: values and tuple(compress(values, kept)) for name, values in aligned.items()},
    )


def adjusted(series: Series, stated: Iterable[tuple[Correction, bool]]) -> Series:
    """The series with each stated step applied, if the prices still show it. So none is ever applied twice.

    Each step comes with whether it is certain. One that is not must also be too large to be the day's own move.
    """
    dates, closes = series.prices.dates, series.prices.closes
    factors, applied = [1.0] * len(dates), {}
    for step, is_certain in stated:
        at = bisect_left(dates, step.date)
        if not 0 < at < len(dates) or min(closes[at - 1], closes[at], step.factor) <= 0:
            continue
        move, size = log(closes[at]) - log(closes[at - 1]) - log(factors[at]), log(step.factor)
        shown = shows_step(move, size) and (step.by_user or abs(size) > VISIBLE * _usual_move(closes, at))
        if (shown or (is_certain and factors[at] == 1)) and (at, step.kind) not in applied:
            factors[at] *= step.factor
            applied[at, step.kind] = replace(step, date=dates[at])
    if not applied:
        return series
    scales = list(accumulate(reversed([*factors[1:], 1.0]), mul))[::-1]
    ranges = {name: getattr(series, name) for name in RANGES}
    return replace(
        series,
        prices=Prices(dates, tuple(map(mul, closes, scales))),
        corrections=_in_order([*series.corrections, *applied.values()]),
        **{name: values and scaled(values, scales) for name, values in ranges.items()},
    )


def shows_step(move: float, step: float) -> bool:
    """Whether a day's log return still holds a step, such as a split's, that nobody has adjusted for."""
    return 2 * abs(move - step) < abs(move)


def scaled(values: Sequence[float | None], scales: Sequence[float | None]) -> tuple[float | None, ...]:
    return tuple(value * scale if value and scale else None for value, scale in zip(values, scales, strict=True))


def settled(series: Series, doubts: DoubtSettings) -> Series:
    """The series with the user's closes left out and splits applied."""
    known = {*series.prices.dates, *series.faults} if doubts.leave_out else set()
    series = without(series, [Correction(day, "left_out", by_user=True) for day in known & set(doubts.leave_out)])
    splits = [Correction(day, "split", 1 / ratio, by_user=True) for day, ratio in sorted(doubts.splits.items())]
    return adjusted(series, [(split, False) for split in splits])


def warn_of_unused(series: Series, doubts: DoubtSettings) -> None:
    """Say which of the user's corrections changed nothing in a series that was `settled`."""
    used = {(each.date, each.kind) for each in series.corrections if each.by_user}
    for day in doubts.leave_out:
        if (day, "left_out") not in used:
            logger.warning("doubts.leave_out: %s has no close on %s", series.source.name, day)
    for day, ratio in doubts.splits.items():
        if (day, "split") not in used:
            logger.warning("doubts.splits: the closes of %s show no split of %g on %s", series.source.name, ratio, day)


def _usual_move(closes: Sequence[float], at: int) -> float:
    first = max(0, at - USUAL_DAYS)
    run = [log(close) for close in closes[first : first + USUAL_DAYS] if close > 0]
    return median([abs(later - earlier) for earlier, later in pairwise(run) if later != earlier] or [0.0])


def _in_order(corrections: list[Correction]) -> tuple[Correction, ...]:
    return tuple(sorted(corrections, key=lambda each: (each.date, each.kind)))
