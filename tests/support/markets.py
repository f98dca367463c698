"""Invented markets, and the real ones beside the checkout where they exist."""

import csv
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pytest

from riskbrief.analysis.inputs import Inputs, Prices, Ranges, Source

SHARED_DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
REFERENCE = "sp500/SP500_2016-11-14_2026-11-13.csv"


def shared(name):
    """The path of a real data file. Skips the test where the folder is absent."""
    if not SHARED_DATA.is_dir():
        pytest.skip("needs the real market data in ../shared/data")
    return SHARED_DATA / name


def real_prices(name=REFERENCE):
    with shared(name).open() as file:
        rows = [row for row in list(csv.reader(file))[1:] if row[1] not in ("", ".")]
    return Prices(tuple(date.fromisoformat(row[0]) for row in rows), tuple(float(row[1]) for row in rows))


def weekdays(count, last=date(2024, 6, 28)):
    days = (last - timedelta(back) for back in range(2 * count + 7))
    return tuple(reversed([day for day in days if day.weekday() < 5][:count]))


def invented_market(count=1400, *, seed=1, last=date(2024, 6, 28)):
    """Closes from a GJR-GARCH process with t errors, and an implied volatility that tracks it with noise."""
    rng = np.random.default_rng(seed)
    shocks = rng.standard_t(6, count) * np.sqrt(4 / 6)
    variance, returns, ahead = 1e-4, [], []
    for shock in shocks:
        move = np.sqrt(variance) * shock
        variance = 3e-6 + (0.02 + 0.15 * (move < 0)) * move**2 + 0.88 * variance
        returns.append(3e-4 + move)
        ahead.append(variance)
    closes = np.round(1000 * np.exp(np.cumsum(returns)), 2)
    implied = np.round(115 * np.sqrt(252 * np.array(ahead)) * np.exp(0.08 * rng.standard_normal(count)), 2)
    dates = weekdays(count, last)
    return Prices(dates, tuple(closes.tolist())), Prices(dates, tuple(implied.tolist()))


def invented_prices(count=1400, **options):
    return invented_market(count, **options)[0]


def invented_ranges(prices, seed=0):
    """Opens at the close before, and highs and lows a random way beyond the open and the close."""
    closes = np.array(prices.closes)
    opens = np.append(closes[0], closes[:-1]) / closes
    above, below = np.random.default_rng(seed).exponential(0.003, (len(closes), 2)).T
    columns = opens, np.maximum(opens, 1) + above, np.minimum(opens, 1) - below
    return Ranges(*(tuple(column.tolist()) for column in columns))


def inputs_of(prices, **fields):
    last = prices.dates[-1]
    target = last + timedelta(3 if last.weekday() == 4 else 1)
    defaults = {"series": "TEST", "source": Source(kind="file", name="test.csv", column="Close"), "target_date": target}
    if fields.get("implied") is not None:
        defaults["implied_source"] = Source(kind="file", name="implied.csv", column="Close")
    return Inputs(prices=prices, **defaults | fields)


def write_csv(path, prices, name="TEST"):
    rows = [f"{day},{close}\n" for day, close in zip(prices.dates, prices.closes, strict=True)]
    path.write_text(f"observation_date,{name}\n" + "".join(rows))
    return path
