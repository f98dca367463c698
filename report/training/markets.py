"""The training markets, read from a folder of data. docs/methods/model-card.md lists the files.

Every file is cut at the last training day as it is read, so no later price can reach the weights.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from skfolio.datasets import load_sp500_dataset

from riskbrief.analysis.pooled.history import History
from riskbrief.analysis.pooled.predict import LAST_TRAINING_DAY
from riskbrief.analysis.pooled.rows import TrainingMarket
from riskbrief.analysis.ranges import day_ranges

_FIRST_DAY = "1985-01-01"
_FEWEST_CLOSES = 1200
_SHARE_FUNDS = ("spy", "dia", "iwm", "efa", "xlb", "xle", "xlf", "xlp", "xly")
_OTHER_FUNDS = ("tlt", "hyg", "gld", "uso")
_INDICES_WITH_RANGES = {
    "Nasdaq Composite": "ohlc/nasdaq_composite.csv",
    "DAX, with ranges": "exports/yahoo_null_rows_dax.csv",
    "FTSE 100, with ranges": "exports/yfinance_3row_ftse.csv",
}
_AGAINST_EURO = ("USD", "JPY", "GBP", "CHF", "SEK", "NOK", "PLN", "HUF", "CZK", "AUD", "CAD")
_AGAINST_DOLLAR = ("JPY", "GBP", "CHF", "SEK", "AUD", "CAD", "NZD", "ZAR", "KRW", "SGD", "NOK")
_BOOKS_OF_EACH_SORT = 8


def _read(path: Path) -> pd.DataFrame:
    """Dates down the first column. Further header rows, as yfinance writes them, have no date and are dropped."""
    frame = pd.read_csv(path, index_col=0, low_memory=False).apply(pd.to_numeric, errors="coerce")
    frame.index = pd.to_datetime(frame.index, errors="coerce", format="mixed")
    return _training_days(frame[frame.index.notna()])


def _training_days(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.sort_index().loc[_FIRST_DAY : str(LAST_TRAINING_DAY)]


def _without_bad_ticks(closes: pd.Series) -> pd.Series:
    """Drop a close that lies over 40% from both its neighbours, on the same side."""
    closes = closes.dropna()
    moves = closes.map(np.log).diff()
    back = -moves.shift(-1)
    return closes[~((moves * back > 0) & (moves.abs() > 0.4) & (back.abs() > 0.4))]


def _market(name: str, kind: str, prices: pd.DataFrame, vix: pd.Series) -> TrainingMarket:
    prices = prices.loc[_without_bad_ticks(prices["Close"]).index]
    ranges = None
    if "High" in prices:
        ranges = day_ranges(*(prices[column].to_numpy() for column in ("Open", "High", "Low", "Close")))
    dates = prices.index[1:]
    history = History(np.diff(np.log(prices["Close"].to_numpy())), ranges, vix.reindex(prices.index[:-1]).to_numpy())
    return TrainingMarket(name, kind, dates.to_numpy().astype("datetime64[D]"), history)


def _book(closes: pd.DataFrame, weights: np.ndarray) -> pd.Series:
    """The value of a book whose weights are held fixed, per unit of gross exposure."""
    returns = closes.dropna().pct_change().fillna(0)
    return (1 + (returns * weights).sum(axis=1) / float(np.abs(weights).sum())).cumprod()


def _books(name: str, closes: pd.DataFrame, rng: np.random.Generator) -> Iterator[tuple[str, pd.Series]]:
    """Random books of two to eight instruments: long ones, and ones in which half of the positions are short."""
    for sort in ("long", "hedged"):
        for number in range(_BOOKS_OF_EACH_SORT):
            chosen = closes.iloc[:, rng.choice(closes.shape[1], rng.choice([2, 2, 3, 5, 8]), replace=False)]
            weights = rng.uniform(0.5, 1.5, chosen.shape[1])
            if sort == "hedged":
                weights[1::2] *= -1
            yield f"{sort} book {number + 1} of {name}", _book(chosen, weights)


def read_markets(folder: Path) -> list[TrainingMarket]:
    """Every training series, each paired with VIX whether or not that suits it."""
    vix = _read(folder / "exports/cboe_VIX_History.csv")["CLOSE"]
    us_stocks = _training_days(load_sp500_dataset())
    funds = _read(folder / "panels/etf13_multiasset.csv").drop(columns="SHV")  # cash-like: its moves are rounding
    per_euro = _read(folder / "fx/eurofxref-hist.csv")
    rng = np.random.default_rng(0)
    closes_only = {
        "US stocks": us_stocks,
        "UK stocks": _read(folder / "before-2016/uk_stocks.csv"),
        "indices": _read(folder / "before-2016/world_indices.csv"),
        "share funds": funds[["QQQ", "EEM", "VNQ"]],
        "bonds and commodities": funds[["IEF", "TIP", "DBC"]],
        "currencies": pd.DataFrame(
            {f"EUR{code}": per_euro[code] for code in _AGAINST_EURO}
            | {f"USD{code}": per_euro[code] / per_euro["USD"] for code in _AGAINST_DOLLAR}
        ),
        "books": pd.DataFrame(dict([*_books("funds", funds, rng), *_books("stocks", us_stocks, rng)])),
    }
    tables = [
        *((name, kind, frame[name].to_frame("Close")) for kind, frame in closes_only.items() for name in frame),
        *((name, "share funds", _read(folder / f"ohlc/{name}.csv")) for name in _SHARE_FUNDS),
        *((name, "bonds and commodities", _read(folder / f"ohlc/{name}.csv")) for name in _OTHER_FUNDS),
        *((name, "indices", _read(folder / path)) for name, path in _INDICES_WITH_RANGES.items()),
    ]
    return [
        _market(str(name), kind, prices, vix)
        for name, kind, prices in tables
        if prices["Close"].count() >= _FEWEST_CLOSES
    ]
