"""How often real prices raise a doubt, and how often a fault that is put into them is caught.

python -m benchmarks.false_alarms [FOLDER]

It reads skfolio's index and stocks, and every price file and panel under FOLDER. Every doubt counts as a false alarm,
although real files hold some true faults. A series that several files share counts once for each.
"""

import logging
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from pathlib import Path

import numpy as np

from riskbrief.analysis.doubts import SHORT_RUN, SMALLEST_MOVE, doubtful_moves
from riskbrief.analysis.errors import InputError
from riskbrief.analysis.gaps import flats, holes
from riskbrief.analysis.inputs import Panel, Prices
from riskbrief.analysis.market import Market, as_dates, market_of
from riskbrief.report.sources import checks
from riskbrief.report.sources.calendars import calendar_of
from riskbrief.report.sources.demo import demo_closes, demo_panel
from riskbrief.report.sources.files.read import read_panel, read_prices
from riskbrief.report.sources.request import DataSettings

FAULTS = {"2-for-1 split": 1 / 2, "3-for-2 split": 2 / 3, "fall of 10%": 0.9}
TRIALS = 20  # of each fault in each series
HISTORY = 1000  # days kept before one that is judged; the rules look back less far


def assets_of(panel: Panel) -> Iterator[Prices]:
    for closes in panel.closes.values():
        known = {day: close for day, close in zip(panel.dates, closes, strict=True) if close}
        yield Prices(tuple(known), tuple(known.values()))


def series_in(folder: Path | None) -> Iterator[Prices]:
    yield demo_closes().prices
    yield from assets_of(demo_panel(date.min))
    for path in sorted(folder.glob("*/*")) if folder else []:
        if path.parent.name not in ("faulty", "holdings"):
            try:
                yield read_prices(path, DataSettings()).prices
            except InputError:
                with suppress(InputError):
                    yield from assets_of(read_panel(path, DataSettings()))


def is_doubted(market: Market, day: int, days_later: int, factor: float = 1) -> bool:
    """Whether a report made some days later doubts this day's move, multiplied by the factor."""
    span = slice(max(0, day - HISTORY), day + days_later + 1)
    returns = market.returns[span].copy()
    returns[day - span.start] += np.log(factor)
    return market.dates[day] in doubtful_moves(market.dates[span], returns).dates


def counts_of(prices: Prices, rng: np.random.Generator) -> Counter[str]:
    market, counts = market_of(prices), Counter[str]()
    large = np.flatnonzero(np.abs(market.returns) >= SMALLEST_MOVE).tolist()
    counts["moves doubted on the day or the next"] = sum(
        is_doubted(market, day, 0) or is_doubted(market, day, 1) for day in large if day >= SHORT_RUN
    )
    counts["moves that stay in doubt"] = len(doubtful_moves(market.dates, market.returns).rows)
    dates, calendar = as_dates(prices.dates), calendar_of(prices.dates)
    counts["flat runs"] = sum(gap.is_doubtful for gap in flats(dates, market.returns))
    counts["holes"] = len(holes(dates, calendar.name, calendar.shut_weekdays(prices.dates[0], prices.dates[-1])))
    counts["series refused"] = 0
    try:
        checks.check_no_power_of_ten(prices, "", ())
    except InputError:
        counts["series refused"] = 1
    for day in rng.integers(SHORT_RUN, len(market.returns), TRIALS).tolist():
        counts.update(name for name, factor in FAULTS.items() if is_doubted(market, day, SHORT_RUN, factor))
    return counts


def main(folder: Path | None) -> None:
    logging.disable()
    rng, totals, years, series = np.random.default_rng(0), Counter[str](), 0.0, 0
    for prices in series_in(folder):
        with suppress(InputError):  # monthly data, or oil's negative price
            checks.check_daily(prices.dates[-250:], "")
            checks.check_levels(prices.dates, prices.closes, "")
            totals.update(counts_of(prices, rng))
            years, series = years + (prices.dates[-1] - prices.dates[0]).days / 365.25, series + 1
    print(f"{series} series, {years:,.0f} years")
    for name, count in totals.items():
        rate = f"{count / series / TRIALS:.1%} caught" if name in FAULTS else f"{10 * count / years:.2f} in ten years"
        print(f"{name}: {count:,}, or {rate}")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
