"""Score page one's model on eleven markets, long and short: `python -m benchmarks.scoring_set DATA_FOLDER`.

The windows run from 2016 to 2025, which the network never saw. Never tune on them.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.accuracy import markdown
from riskbrief.analysis.backtests.scores import gain
from riskbrief.analysis.backtests.standings import pinball_losses
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.horizons import horizon_forecasts
from riskbrief.analysis.market import Market
from riskbrief.analysis.measures import HORIZONS
from riskbrief.analysis.ranges import day_ranges
from riskbrief.analysis.scored import Scored
from riskbrief.analysis.settings import Settings
from riskbrief.analysis.walk_forward import walk_forward
from riskbrief.report.building.fitter import CachingFitter
from riskbrief.report.formats import percent

FUNDS = ("spy", "iwm", "efa", "xle", "xlf", "tlt", "hyg", "gld", "uso")
FILES = (*(f"ohlc/{name}.csv" for name in FUNDS), "fred/DEXUSEU.csv", "fred/DEXJPUS.csv")
SETTINGS = Settings()


def read_market(path: Path) -> Market:
    frame = pd.read_csv(path, index_col=0, parse_dates=True, na_values=".").loc["2016":"2025"].dropna()
    closes = frame["Close" if "Close" in frame else path.stem].to_numpy()
    ranges = None
    if "High" in frame:
        ranges = day_ranges(frame["Open"].to_numpy(), frame["High"].to_numpy(), frame["Low"].to_numpy(), closes)
    return Market(frame.index[1:].to_numpy().astype("datetime64[D]"), np.log(closes[1:] / closes[:-1]), ranges=ranges)


def _scores(model: Scored, benchmark: Scored) -> dict[str, float]:
    common = model.last(len(benchmark))
    return {"gain": gain(pinball_losses(common), pinball_losses(benchmark)).mean(), "hits": common.hits().mean()}


def score(market: Market, fitter: Fitter) -> Iterator[dict[str, Any]]:
    """Each model at each horizon, against GARCH-t times the square root of the days."""
    for inputs, each in {"closes": replace(market, ranges=None), "ranges": market}.items():
        names = ("headline", "garch_t", "gjr_t", "blend_t")
        forecasts = walk_forward(each, date(2026, 1, 2), SETTINGS.study, fitter, names)
        for name in names:
            found = _scores(forecasts.scored[name], forecasts.scored["garch_t"])
            yield {"inputs": inputs, "days": 1, "model": name} | found
        ahead = horizon_forecasts(forecasts, SETTINGS, fitter)
        for (days, name), model in ahead.items():
            if days > 1:
                yield {"inputs": inputs, "days": days, "model": name} | _scores(
                    model.scored, ahead[days, "sqrt_time"].scored
                )
        for days in HORIZONS[1:]:
            one_day, scored = ahead[1, "headline"].numbers, ahead[days, "headline"].scored
            own = replace(scored, numbers={x: np.sqrt(days) * values[: len(scored)] for x, values in one_day.items()})
            yield {"inputs": inputs, "days": days, "model": "headline × √days"} | _scores(
                own, ahead[days, "sqrt_time"].scored
            )


def summary(title: str, rows: pd.DataFrame, by: list[str]) -> str:
    lines = []
    for _, group in rows.groupby(by, sort=False):
        sides = [group[group["side"] == "long"], group[group["side"] == "short"], group]
        gains = [percent(side["gain"].mean(), 2, sign=True) for side in sides]
        lines.append([*map(str, group[by].iloc[0]), *gains, *(percent(side["hits"].mean(), 2) for side in sides)])
    return markdown(
        title, [*map(str.capitalize, by), "Gain, long", "Short", "Both", "Hits, long", "Short", "Both"], lines
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    folder, fitter = parser.parse_args().data, CachingFitter(cache=None)
    try:
        markets = {Path(name).stem.upper(): read_market(folder / name) for name in FILES}
    except FileNotFoundError as error:
        parser.error(f"{error.filename} is missing")
    rows = pd.DataFrame(
        {"series": name, "side": side} | row
        for name, market in markets.items()
        for side, sign in (("long", 1), ("short", -1))
        for row in score(replace(market, returns=sign * market.returns), fitter)
    )
    rows = rows[(rows["inputs"] == "closes") | (rows["model"] == "headline")]
    one_day = rows[rows["days"] == 1]
    print(summary("One day", one_day, ["model", "inputs"]))
    print(summary("One day, by series", one_day[one_day["model"] == "headline"], ["series", "inputs"]))
    print(
        summary(
            "Longer horizons", rows[rows["days"] > 1].sort_values("days", kind="stable"), ["days", "model", "inputs"]
        )
    )


if __name__ == "__main__":
    main()
