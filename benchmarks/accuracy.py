"""Measure the forecasts on the reference window and held-out series: `python -m benchmarks.accuracy [DATA_FOLDER]`.

No model was tuned on anything scored here. Keep it so: docs/methods/model-card.md names the data to tune on.
"""

import argparse
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from riskbrief.analysis.arrays import Floats
from riskbrief.analysis.backtests.coverage import Coverage
from riskbrief.analysis.backtests.standings import brier_skill, standings
from riskbrief.analysis.backtests.verdict import rejected
from riskbrief.analysis.forecast import Forecasts
from riskbrief.analysis.inputs import Prices
from riskbrief.analysis.market import market_of
from riskbrief.analysis.measures import VARS
from riskbrief.analysis.models import MODELS
from riskbrief.analysis.results import Table
from riskbrief.analysis.settings import StudySettings
from riskbrief.analysis.walk_forward import walk_forward
from riskbrief.report.building.fitter import CachingFitter
from riskbrief.report.formats import p_value, percent
from riskbrief.report.sources.demo import demo_panel
from riskbrief.report.sources.window import usual_start

STUDY = StudySettings()
HELD_OUT_MODELS = ("headline", "garch_t", "gjr_t", "gjr_fhs", "blend_t")


@dataclass(frozen=True)
class Scored:
    forecasts: Forecasts
    league: Table

    def gain(self, model: str) -> float:
        return float(self.league.row(model=model)["mean_gain"])

    def hit_ratios(self, model: str) -> Floats:
        """Each level's hit rate over the nominal one."""
        return np.array([self.forecasts.scored[model].hits(var).mean() / var.level for var in VARS])

    def coverage_p_values(self, model: str) -> list[float]:
        """Kupiec's exact test at each level."""
        scored = self.forecasts.scored[model]
        return [Coverage(len(scored), var.level).kupiec(scored.hits(var)).p_value for var in VARS]

    def brier(self, model: str) -> dict[str, Any]:
        return brier_skill(self.forecasts.chances, STUDY.loss_threshold).row(model=model)


def score(prices: Prices, implied: Prices | None, models: Sequence[str]) -> Scored:
    tomorrow = prices.dates[-1] + timedelta(1)
    forecasts = walk_forward(market_of(prices, implied), tomorrow, STUDY, CachingFitter(cache=None), models)
    return Scored(forecasts, standings(forecasts.scored, STUDY.seed))


def read(path: Path, header_rows: int = 1) -> Prices:
    """The first column of values."""
    frame = pd.read_csv(path, header=None, skiprows=header_rows, usecols=[0, 1], na_values=".").dropna()
    return Prices(tuple(map(date.fromisoformat, frame[0])), tuple(frame[1]))


def last_ten_years(dates: Sequence[date], closes: Sequence[float | None], until: date = date.max) -> Prices:
    last = max(day for day in dates if day <= until)
    start = usual_start(last)
    kept = {day: close for day, close in zip(dates, closes, strict=True) if start <= day <= last and close}
    return Prices(tuple(kept), tuple(kept.values()))


def held_out_series(data: Path) -> dict[str, Prices]:
    panel = demo_panel()
    ftse = read(data / "exports/yfinance_3row_ftse.csv", header_rows=3)
    bitcoin, oil = read(data / "fred/CBBTCUSD.csv"), read(data / "fred/DCOILWTICO.csv")
    return {name: last_ten_years(panel.dates, panel.closes[name]) for name in list(panel.closes)[10:]} | {
        "FTSE 100": last_ten_years(ftse.dates, ftse.closes),
        "Bitcoin": last_ten_years(bitcoin.dates, bitcoin.closes),
        "WTI oil": last_ten_years(oil.dates, oil.closes, until=date(2019, 12, 31)),
    }


def markdown(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = ["| " + " | ".join(cells) + " |" for cells in (header, *rows)]
    return "\n".join([f"### {title}", "", lines[0], "|---" * len(header) + "|", *lines[1:], ""])


def _gain(value: float) -> str:
    return percent(value, 2, sign=True)


def _reference_row(label: str, scored: Scored, model: str) -> list[str]:
    rates = scored.hit_ratios(model) * [var.level for var in VARS]
    coverage = [
        f"{percent(rate, 2)} ({p_value(p)})" for rate, p in zip(rates, scored.coverage_p_values(model), strict=True)
    ]
    brier = scored.brier(model)
    skill = f"{_gain(brier['brier_skill'])} ({p_value(brier['dm_p'])})"
    return [label, _gain(scored.gain(model)), p_value(scored.league.row(model=model)["dm_p"]), *coverage, skill]


def reference_table(with_vix: Scored, closes_only: Scored) -> str:
    rows = [
        _reference_row("`headline`, with VIX", with_vix, "headline"),
        _reference_row("`headline`, closes alone", closes_only, "headline"),
        *(
            _reference_row(f"`{model}`", with_vix, model)
            for model in with_vix.forecasts.models
            if model not in ("headline", "quantile_net")
        ),
    ]
    header = ["Model", "Gain", "DM p", "Hits at 1% (p)", "At 2.5% (p)", "At 5% (p)", "Brier skill (p)"]
    return markdown(f"Reference window, {len(with_vix.forecasts.chances):,} scored days", header, rows)


def mean_gain(series: dict[str, Scored], model: str) -> float:
    return float(np.mean([scored.gain(model) for scored in series.values()]))


def hit_rate_error(series: dict[str, Scored], model: str) -> float:
    """The mean of |hit rate / nominal - 1| over the series and the three levels."""
    return float(np.mean([np.abs(scored.hit_ratios(model) - 1) for scored in series.values()]))


def rejections(series: dict[str, Scored], model: str) -> str:
    p_values = [p for scored in series.values() for p in scored.coverage_p_values(model)]
    return f"{sum(map(rejected, p_values))} of {len(p_values)}"


def held_out_table(series: dict[str, Scored]) -> str:
    def cell(scored: Scored, model: str) -> str:
        p = scored.league.row(model=model)["dm_p"]
        return percent(0, 2) if p is None else f"{_gain(scored.gain(model))} ({p_value(p)})"

    rows = [[name, *(cell(scored, model) for model in HELD_OUT_MODELS)] for name, scored in series.items()]
    rows.append(["**Mean gain**", *(_gain(mean_gain(series, model)) for model in HELD_OUT_MODELS)])
    rows.append(["Hit-rate error", *(percent(hit_rate_error(series, model)) for model in HELD_OUT_MODELS)])
    rows.append(["Coverage rejected", *(rejections(series, model) for model in HELD_OUT_MODELS)])
    header = ["Series", *(f"`{model}`" for model in HELD_OUT_MODELS)]
    return markdown("Held-out series, closes alone: gain (DM p)", header, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"), metavar="DATA_FOLDER")
    data = parser.parse_args().data
    try:
        reference = read(data / "sp500/SP500_2016-11-14_2026-11-13.csv")
        vix, held_out = read(data / "fred/VIXCLS.csv"), held_out_series(data)
    except FileNotFoundError as error:
        parser.error(f"{error.filename} is missing")
    with_vix, closes_only = score(reference, vix, MODELS), score(reference, None, ("headline", "garch_t"))
    series = {name: score(prices, None, HELD_OUT_MODELS) for name, prices in held_out.items()}
    print(reference_table(with_vix, closes_only), held_out_table(series), sep="\n")


if __name__ == "__main__":
    main()
