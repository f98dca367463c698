"""Invented books, and their files."""

import numpy as np

from riskbrief.analysis.book.history import history_of
from riskbrief.analysis.book.packing import Closes, pack
from riskbrief.analysis.holdings import Book, Position, Snapshot
from riskbrief.analysis.market import as_dates
from tests.support.markets import weekdays


def factor_closes(count=5, days=700, *, seed=0, own_risk=0.01):
    """Closes of the stocks S0, S1 and so on, which share one market whose volatility comes and goes."""
    rng = np.random.default_rng(seed)
    volatility = np.exp(0.4 * np.sin(np.arange(days) / 40))
    market = 0.01 * rng.standard_normal(days)
    returns = np.outer(market, np.linspace(0.7, 1.3, count)) + own_risk * rng.standard_normal((days, count))
    closes = 100 * np.exp((volatility[:, None] * returns).cumsum(axis=0))
    return {f"S{index}": column.round(4) for index, column in enumerate(closes.T)}


def held(name, value=None, **fields):
    return Position(name, value=value, **{"symbol": "" if fields.get("kind") == "cash" else name} | fields)


def book_of(closes, positions, *, rates=None, earlier=None, **fields):
    """NaN marks a day without a close. `earlier` gives past holdings by the index of their day."""
    dates = weekdays(len(next(iter(closes.values()))))

    def packed(series):
        arrays = {name: np.asarray(values, dtype=float) for name, values in series.items()}
        return {name: pack(Closes(as_dates(dates)[~np.isnan(x)], x[~np.isnan(x)])) for name, x in arrays.items()}

    snapshots = [Snapshot(dates[day], tuple(each)) for day, each in [*(earlier or {}).items(), (-1, positions)]]
    return Book(
        **{"currency": "USD", "start": dates[0]} | fields,
        dates=dates,
        snapshots=tuple(snapshots),
        closes=packed(closes),
        rates=packed(rates or {}),
    )


def opened(book):
    """The history of a book, today's positions, and the days that have a return."""
    history = history_of(book)
    return history, history.positions(book.today, len(book.dates) - 1), slice(1, len(book.dates))


def normal_var(dates, returns):
    """A plain forecaster whose VaR is a multiple of volatility."""
    weights = 0.98 ** np.arange(len(returns))[::-1]
    return {"var_99": 2.326 * np.sqrt(weights @ returns**2 / weights.sum())}


def write_wide(path, closes, dates=None):
    dates = dates or weekdays(len(next(iter(closes.values()))))
    rows = [
        ",".join([str(day), *("" if np.isnan(value) else repr(float(value)) for value in values)])
        for day, *values in zip(dates, *closes.values(), strict=True)
    ]
    path.write_text("\n".join([",".join(["Date", *closes]), *rows]) + "\n")
    return path
