"""Cut the inputs of one edition from the loaded histories. Nothing here depends on a day after the last close."""

from bisect import bisect_left, bisect_right
from datetime import date
from math import prod

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.inputs import Correction, Inputs, Panel, Prices, Ranges, Source
from riskbrief.analysis.settings import Settings
from riskbrief.report import clock
from riskbrief.report.sources import checks
from riskbrief.report.sources.calendars import DAY, calendar_of
from riskbrief.report.sources.corrections import settled
from riskbrief.report.sources.series import Loaded, Series

WINDOW_YEARS = 10


def inputs_at(loaded: Loaded, as_of: date | None, settings: Settings) -> Inputs:
    """The checked inputs of the edition for the last close on or before `as_of`."""
    data, series = loaded.data, settled(loaded.closes, settings.doubts)
    prices = window_of(series, data.start, as_of)
    series.check_faults(data.start or usual_start(prices.dates[-1]), as_of or date.max)
    corrections = _corrections_of(series, prices, as_of)
    # A day that was left out on purpose is no sign of weekly data, or of a broken download.
    with_rows = sorted({*prices.dates, *(each.date for each in corrections if each.date < prices.dates[-1])})
    name, last, traded = _label(loaded.closes.source), prices.dates[-1], set(prices.dates)
    checks.check_levels(prices.dates, prices.closes, name)
    checks.check_not_ratios(prices.closes, name)
    checks.check_daily(with_rows, name)
    checks.check_no_power_of_ten(prices, name, settings.doubts.real)
    calendar = calendar_of(prices.dates, data.name, data.calendar)
    # FRED's closes are stored for good, so one from the future is refused even outside the window.
    if calendar.opens_at(newest := loaded.closes.prices.dates[-1] if data.from_fred else last) > clock.now():
        raise InputError(f"{name} has a close for {newest}, a trading day that has not begun; correct its date")
    checks.check_holes(with_rows, name, calendar, data.max_gap_days)
    implied, implied_source = _implied_on(traded - {last}, loaded.implied)  # no forecast reads the day's own value
    return Inputs(
        series=data.name,
        source=series.source_at(last),
        prices=prices,
        target_date=calendar.next_open_day(last),
        calendar=calendar.name,
        holidays=tuple(day for day in calendar.shut_weekdays(prices.dates[0], last) if day not in traded),
        implied=implied,
        ranges=_ranges_on(prices, series) if settings.forecast.ranges else None,
        implied_source=implied_source,
        panel=_panel_until(last, loaded),
        panel_source=loaded.panel_source,
        settings=settings,
        corrections=corrections,
        before_window=_before_window(series, prices) if settings.report.position else None,
        stale_days=0 if data.demo else calendar.stale_days(last, as_of or clock.today(), data.late_days),
    )


def window_of(series: Series, start: date | None, as_of: date | None) -> Prices:
    dates, name = series.prices.dates, series.source.name
    if not dates:
        raise InputError(f"every close of {name} is left out")
    end = bisect_right(dates, as_of or date.max)
    if end == 0:
        raise InputError(f"{name} has no close on or before --as-of {as_of}: its first is on {dates[0]}")
    begin = bisect_left(dates, start or usual_start(dates[end - 1]))
    if begin >= end:
        raise InputError(f"--start {start} is after the last close of {name}, on {dates[end - 1]}")
    closes = series.prices.closes[begin:end]
    if any(each.factor != 1 for each in series.corrections):
        # A later split must not change an earlier edition, so it is undone, and rounding hides that it was there.
        later = prod(each.factor for each in series.corrections if each.date > dates[end - 1])
        closes = tuple(float(f"{close / later:.12g}") for close in closes)
    return Prices(dates[begin:end], closes)


def _ranges_on(window: Prices, series: Series) -> Ranges | None:
    """Return the window's opens, highs and lows over its closes. Rounding hides any later split, as for the closes."""
    if not (series.opens and series.highs and series.lows):
        return None
    begin = bisect_left(series.prices.dates, window.dates[0])
    days = slice(begin, begin + len(window.dates))
    closes = series.prices.closes[days]
    columns = [
        tuple(round(value / close, 8) if value else None for value, close in zip(values[days], closes, strict=True))
        for values in (series.opens, series.highs, series.lows)
    ]
    return Ranges(*columns) if all(map(any, columns)) else None


def _before_window(series: Series, window: Prices) -> Prices | None:
    """The earlier closes, back to the last that cannot be a price. Nothing else has checked them."""
    whole, (low, high) = window_of(series, date.min, window.dates[-1]), checks.PRICE_RANGE
    stop = len(whole.dates) - len(window.dates)
    start = next((at + 1 for at in reversed(range(stop)) if not low < whole.closes[at] < high), 0)
    return Prices(whole.dates[start:stop], whole.closes[start:stop]) if start < stop else None


def _corrections_of(series: Series, window: Prices, as_of: date | None) -> tuple[Correction, ...]:
    """Those inside the window, and those that explain why it ends no later. A filled weekend makes no new edition."""
    first, last = window.dates[0], window.dates[-1]
    return tuple(
        each
        for each in series.corrections
        if first < each.date <= (as_of or date.max if each.kind in ("intraday", "left_out") else last)
    )


def usual_start(last: date) -> date:
    day = 28 if (last.month, last.day) == (2, 29) else last.day
    return last.replace(year=last.year - WINDOW_YEARS, day=day) + DAY


def _label(source: Source) -> str:
    return f"{source.name} (column {source.column!r})" if source.column else source.name


def _implied_on(days: set[date], series: Series | None) -> tuple[Prices | None, Source | None]:
    if series is None:
        return None, None
    series.check_faults(min(days, default=date.max), max(days, default=date.min))
    kept = {day: value for day, value in zip(series.prices.dates, series.prices.closes, strict=True) if day in days}
    implied = Prices(tuple(kept), tuple(kept.values()))
    checks.check_implied(implied, _label(series.source))
    return implied, series.source_at(implied.dates[-1])


def _panel_until(last: date, loaded: Loaded) -> Panel | None:
    if loaded.panel is None or loaded.panel_source is None:
        return None
    name, end = loaded.panel_source.name, bisect_right(loaded.panel.dates, last)
    if end == 0:
        raise InputError(f"{name} has no close on or before {last}, the last close of {loaded.data.name}")
    dates = loaded.panel.dates[:end]
    checks.check_daily(dates, name, windowed=False)
    cut = {asset: closes[:end] for asset, closes in loaded.panel.closes.items()}
    listed = {asset: closes for asset, closes in cut.items() if any(close is not None for close in closes)}
    for asset, closes in listed.items():
        checks.check_levels(dates, closes, f"{name} (column {asset!r})", windowed=False)
    checks.check_holes(dates, name, calendar_of(dates), loaded.data.max_gap_days, windowed=False)
    return Panel(dates, listed)
