"""What must be true of each instrument's closes, and of each exchange rate, before a book is valued with them."""

import datetime

import numpy as np

from riskbrief.analysis.arrays import Dates
from riskbrief.analysis.book.packing import Closes
from riskbrief.analysis.errors import InputError
from riskbrief.analysis.settings import DoubtSettings
from riskbrief.report.sources.book.problems import Problems
from riskbrief.report.sources.checks import NEAR_POWER_OF_TEN, PRICE_RANGE, check_not_ratios
from riskbrief.report.sources.corrections import shows_step
from riskbrief.report.sources.units import check_price_level

YIELD_RANGE = (0.2, 60)  # in per cent: some yield must be above the first, and the usual one below the second


def settled(closes: Closes, doubts: DoubtSettings | None) -> Closes:
    """Leave out the closes that the user says are wrong, and apply the user's splits while the prices show them."""
    if doubts is None:
        return closes
    kept = ~np.isin(closes.dates, np.array(doubts.leave_out, dtype="datetime64[D]"))
    dates, values = closes.dates[kept], closes.values[kept]
    for day, ratio in doubts.splits.items():
        at = np.searchsorted(dates, np.datetime64(day))
        has_move = 0 < at < len(dates) and min(values[at - 1], values[at]) > 0
        if has_move and shows_step(np.log(values[at] / values[at - 1]), -np.log(ratio)):
            values[:at] /= ratio
    return Closes(dates, values)


def checked(
    name: str,
    closes: Closes,
    start: datetime.date,
    doubts: DoubtSettings | None,
    problems: Problems,
    *,
    is_yield: bool = False,
) -> Closes:
    """Report what is wrong within the window. Before it, the history is cut after the last impossible close."""
    window = closes.values[closes.dates >= np.datetime64(start)]
    low, high = (-PRICE_RANGE[1], PRICE_RANGE[1]) if is_yield else PRICE_RANGE
    if len(wrong := np.flatnonzero(~((closes.values > low) & (closes.values < high)))):
        day, value = closes.dates[wrong[-1]], closes.values[wrong[-1]]
        if day >= np.datetime64(start) or wrong[-1] == len(closes.dates) - 1:
            cause = "A price or rate must be above zero; correct it, or give --start a later day"
            problems.add(cause, f"{name} is {value:g} on {day}")
            return closes
        closes = Closes(closes.dates[wrong[-1] + 1 :], closes.values[wrong[-1] + 1 :])
    if len(window) < 3:
        return closes
    if np.median(np.diff(closes.dates[-len(window) :]).astype(np.int64)) > 4:
        problems.add("The closes are not daily; give daily ones, or map a proxy in their place", name)
    if is_yield and not (np.abs(window).max() > YIELD_RANGE[0] and np.median(window) < YIELD_RANGE[1]):
        problems.add("A yield must be in per cent, such as 4.5", f"{name} is usually {np.median(window):g}")
    if not is_yield:
        _check_prices(name, window, problems)
        _check_powers_of_ten(name, Closes(closes.dates[-len(window) :], window), doubts, problems)
    return closes


def _check_prices(name: str, window: np.typing.NDArray[np.float64], problems: Problems) -> None:
    try:
        check_price_level(name, None)
        if abs(window.mean() - 1) < 0.1:
            check_not_ratios(window.tolist(), name)
    except InputError as error:
        problems.add("These are not prices; a yield needs the kind yield", str(error))


def _check_powers_of_ten(name: str, closes: Closes, doubts: DoubtSettings | None, problems: Problems) -> None:
    powers = np.diff(np.log10(closes.values))
    for row in np.flatnonzero((powers.round() != 0) & (np.abs(powers - powers.round()) < NEAR_POWER_OF_TEN)):
        if (day := closes.dates[row + 1].item()) not in (doubts.real if doubts else ()):
            problems.add(
                "A close jumps by about a power of ten, as with pence for pounds or a slipped digit; correct it, "
                "or settle it under book.doubts as a split, a close to leave out or a real move",
                f"{name} on {day} ({closes.values[row]:g} to {closes.values[row + 1]:g})",
            )


def days_behind(closes: Closes, dates: Dates) -> int:
    """Return how many of the book's days have passed since the last of the closes."""
    return int(np.count_nonzero(dates > closes.dates[-1]))


def check_rate(code: str, rate: Closes, window: Dates, max_gap: int, problems: Problems) -> None:
    """A rate must cover the whole window, since none is ever estimated."""
    seen = np.searchsorted(rate.dates, window, side="right")
    edges = np.concatenate([[-1], np.flatnonzero(np.diff(seen, prepend=0)), [len(window)]])
    if len(gaps := np.flatnonzero(np.diff(edges) > max_gap + 1)):
        first, last = window[edges[gaps[-1]] + 1], window[edges[gaps[-1] + 1] - 1]
        cause = "The exchange rates do not cover the window; extend them, or shorten it with --start or --as-of"
        problems.add(cause, f"{code} has none from {first} to {last}")
