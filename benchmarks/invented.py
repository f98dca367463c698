"""Write the invented prices and books that `make bench` times: `python -m benchmarks.invented FOLDER SEED`."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from riskbrief.analysis.arrays import Floats

DECADE = 2600
BOOKS = (20, 500, 2000)
SECTORS = 11
SERIES = 6
LAST_CLOSE = "2026-11-13"


def _returns(rng: np.random.Generator, days: int, assets: int) -> Floats:
    """Independent, fat-tailed returns whose volatility clusters."""
    variance, returns = np.full(assets, 1e-4), []
    for shock in rng.standard_t(6, (days, assets)) * np.sqrt(4 / 6):
        returns.append(np.sqrt(variance) * shock)
        variance = 3e-6 + (0.02 + 0.13 * (shock < 0)) * returns[-1] ** 2 + 0.88 * variance
    return np.array(returns)


def _closes(returns: Floats, names: list[str]) -> pd.DataFrame:
    dates = pd.bdate_range(end=LAST_CLOSE, periods=len(returns), name="Date")
    return pd.DataFrame(100 * np.exp(np.cumsum(returns, axis=0)), dates, names).round(4)


def write_series(path: Path, days: int, seed: int) -> None:
    _closes(_returns(np.random.default_rng(seed), days, 1), ["Close"]).to_csv(path)


def write_book(folder: Path, size: int, seed: int) -> None:
    """Shares that follow a market and a sector. A fifth are held short, and a twentieth were listed late."""
    rng = np.random.default_rng(seed)
    names, sectors = [f"A{index}" for index in range(size)], rng.integers(SECTORS, size=size)
    market, by_sector, own = (_returns(rng, DECADE, assets) for assets in (1, SECTORS, size))
    closes = _closes(market * rng.uniform(0.5, 1.5, size) + 0.6 * by_sector[:, sectors] + own, names)
    for late in rng.choice(size, size // 20, replace=False):
        closes.iloc[: rng.integers(100, DECADE - 300), late] = np.nan
    values = rng.lognormal(13, 1, size) * rng.choice([1, -1], size, p=[0.8, 0.2])
    quantities = np.round(values / closes.iloc[-1].to_numpy())
    holdings = pd.DataFrame({"instrument": names, "quantity": quantities, "group": [f"Sector {x}" for x in sectors]})

    def traded() -> pd.DataFrame:
        return holdings.assign(quantity=np.round(quantities * rng.uniform(0.9, 1.1, size)))

    for day, prices in (("yesterday", closes.iloc[:-1]), ("today", closes)):
        (files := folder / f"{size}-{day}").mkdir()
        prices.to_csv(files / "prices.csv")
        traded().to_csv(files / "holdings.csv", index=False)
    if size == 500:
        pd.concat(traded().assign(date=day) for day in closes.index[-250:]).to_csv(folder / "dated.csv", index=False)


def main(folder: Path, seed: int) -> None:
    folder.mkdir(exist_ok=True)
    write_series(folder / "century.csv", 10 * DECADE, seed)
    for index in range(SERIES):
        write_series(folder / f"S{index}.csv", DECADE, seed + 1 + index)
    for size in BOOKS:
        write_book(folder, size, seed + size)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
