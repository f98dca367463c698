"""Time `riskbrief.analyse` in a process that has analysed the day before. The clock and CPU seconds go to a file."""

import sys
import time
from pathlib import Path

import pandas as pd

import riskbrief


def main(prices: str, implied: str, output: str) -> None:
    closes, vix = (pd.read_csv(path, index_col=0, parse_dates=True).iloc[:, 0] for path in (prices, implied))
    riskbrief.analyse(closes, implied_vol=vix, as_of="2026-11-12")
    start, cpu_start = time.perf_counter(), time.process_time()
    riskbrief.analyse(closes, implied_vol=vix, as_of="2026-11-13").table("forecasts")
    Path(output).write_text(f"{time.perf_counter() - start} {time.process_time() - cpu_start}")


if __name__ == "__main__":
    main(*sys.argv[1:])
