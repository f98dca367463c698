"""What must be true of the closes in a window before returns are taken from them."""

from collections.abc import Collection, Sequence
from datetime import date
from itertools import groupby, pairwise
from math import log10
from statistics import correlation, median

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.inputs import Prices
from riskbrief.report.sources.calendars import DAY, Calendar

SPARSE_RUN = 8  # this many steps in a row of five days or more are weekly or monthly data, not holidays
IMPLIED_RANGE = (1.5, 300)  # of a median implied volatility, in percentage points
NEAR_POWER_OF_TEN = 0.07  # in log10, or 17%: the day's own move comes on top
PRICE_RANGE = (1e-15, 1e15)


def check_daily(dates: Sequence[date], name: str, *, windowed: bool = True) -> None:
    steps = [(later - earlier).days for earlier, later in pairwise(dates)]
    if len(steps) > 2 and median(steps) > 2:
        raise InputError(f"{name} is not daily data: its dates are usually {median(steps):.0f} days apart")
    position = 0
    for sparse, group in groupby(step >= 5 for step in steps):
        length = len(list(group))
        if sparse and length >= SPARSE_RUN:
            first, last = dates[position], dates[position + length]
            raise InputError(f"{name} is not daily data from {first} to {last}; {_cut(last, windowed)}")
        position += length


def check_holes(dates: Sequence[date], name: str, calendar: Calendar, most: int, *, windowed: bool = True) -> None:
    for later, earlier in pairwise(reversed(dates)):
        if (later - earlier).days - 1 <= most:
            continue
        missing = calendar.open_days(earlier, later) - calendar.is_open(later)
        if missing > most:
            raise InputError(
                f"{name} has no close for {missing} trading days between {earlier} and {later}; "
                f"{_cut(later, windowed)}, or give --max-gap-days {missing} to count the hole as one day"
            )


def check_levels(dates: Sequence[date], closes: Sequence[float | None], name: str, *, windowed: bool = True) -> None:
    """Every close must have a logarithm."""
    low, high = PRICE_RANGE
    wrong = [
        (day, close) for day, close in zip(dates, closes, strict=True) if close is not None and not low < close < high
    ]
    if not wrong:
        return
    day, close = wrong[-1]
    if sum(close < 0 for _, close in wrong) > max(2, len(closes) / 5):
        raise InputError(f"{name} looks like returns or changes, not prices: {len(wrong)} values are zero or less")
    fault = "a price of zero or less has no log return" if close <= 0 else "that cannot be a price"
    raise InputError(f"{name} is {close:g} on {day}, and {fault}; correct it, or {_cut(day + DAY, windowed)}")


def check_no_power_of_ten(prices: Prices, name: str, real: Collection[date] | None) -> None:
    """Such a jump is nearly always a change of unit or a slipped digit. `real` is None where it cannot be settled."""
    for day, (before, close) in zip(prices.dates[1:], pairwise(prices.closes), strict=True):
        power = log10(close / before)
        if round(power) and abs(power - round(power)) < NEAR_POWER_OF_TEN and day not in (real or ()):
            ratio = f"{10.0 ** -round(power):g}"
            settle = (
                f", or settle it under [doubts] in the settings with splits = {{ {day} = {ratio} }}, "
                f"leave_out = [{day}] or real = [{day}]"
            )
            raise InputError(
                f"{name} jumps by about a power of ten on {day}, from {before:g} to {close:g}, as with pence for "
                f"pounds or a slipped digit; correct it{'' if real is None else settle}"
            )


def _cut(first: date, windowed: bool) -> str:
    """How to leave out all before a day. A panel is used whole, so --start does not cut it."""
    return f"give --start {first}" if windowed else f"remove the rows before {first}"


def check_not_ratios(closes: Sequence[float], name: str) -> None:
    """Gross returns are positive too, but they hover around one with no memory of the day before."""
    if len(closes) < 100 or abs(median(closes) - 1) > 0.005 or len(set(closes)) < 50:
        return
    if abs(correlation(closes[1:], closes[:-1])) < 0.3:
        raise InputError(f"{name} looks like gross returns, not prices: it hovers around 1 with no trend")


def check_implied(implied: Prices, name: str) -> None:
    if not implied.dates:
        raise InputError(f"{name} has no value on any day of the window; give another --implied-vol, or none")
    check_levels(implied.dates, implied.closes, name)
    check_daily(implied.dates, name)
    usual = median(implied.closes)
    if not IMPLIED_RANGE[0] <= usual <= IMPLIED_RANGE[1]:
        raise InputError(
            f"{name} is usually {usual:g}, but --implied-vol takes annual percentage points, such as 20 for 20%"
        )
    check_no_power_of_ten(implied, name, None)
