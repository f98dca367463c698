"""Train the pooled network on a folder of market data. docs/methods/model-card.md lists the files it reads."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

import numpy as np

from riskbrief.analysis.pooled.network import Weights
from riskbrief.analysis.pooled.rows import rows_of
from riskbrief.analysis.pooled.training import train
from riskbrief.report.training.markets import read_markets


def as_json(weights: Weights) -> str:
    return json.dumps(asdict(weights), default=lambda array: np.round(array, 6).tolist(), separators=(",", ":")) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m riskbrief.report.training", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--out", type=Path, default=Path("weights.json"), metavar="FILE", help="default: weights.json")
    arguments = parser.parse_args()
    try:
        markets = read_markets(arguments.folder)
    except FileNotFoundError as error:
        parser.error(f"{error.filename} is missing")
    rows = rows_of(markets)
    arguments.out.write_text(as_json(train(rows)), encoding="utf-8")
    print(f"{arguments.out}: trained on {len(rows.chance):,} rows of {len(markets)} series")


if __name__ == "__main__":
    main()
