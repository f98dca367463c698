"""Time `riskbrief.analyse` in a process that has analysed the day before, and write the seconds to a file."""

import sys
import time
from pathlib import Path

import pandas as pd

import riskbrief


def main(prices: str, implied: str, output: str) -> None:
    closes, vix = (pd.read_csv(path, index_col=0, parse_dates=True).iloc[:, 0] for path in (prices, implied))
    riskbrief.analyse(closes, implied_vol=vix, as_of="2026-11-12")
    start = time.perf_counter()
    riskbrief.analyse(closes, implied_vol=vix, as_of="2026-11-13").table("forecasts")
    Path(output).write_text(str(time.perf_counter() - start))


if __name__ == "__main__":
    main(*sys.argv[1:])
