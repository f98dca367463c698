"""Measure the forecasts and the attribution of books: `python -m benchmarks.books [DATA_FOLDER]`."""

import argparse
from collections.abc import Mapping
from datetime import date
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from benchmarks.accuracy import markdown
from riskbrief.analysis.arrays import Floats
from riskbrief.analysis.backtests.standings import standings
from riskbrief.analysis.book.attribution import WEIGHTED_DAYS, shares, weighted
from riskbrief.analysis.book.context import BookContext
from riskbrief.analysis.book.packing import Closes, pack, unpack
from riskbrief.analysis.inputs import Inputs
from riskbrief.analysis.measures import MAIN_VAR
from riskbrief.analysis.settings import Settings
from riskbrief.report.cache import Cache
from riskbrief.report.folders import cache_folder
from riskbrief.report.formats import number, percent
from riskbrief.report.sources.book.holdings import Row
from riskbrief.report.sources.book.load import LoadedBook
from riskbrief.report.sources.book.settings import BookSettings
from riskbrief.report.sources.book.window import book_inputs_at
from riskbrief.report.sources.demo import demo_book_prices
from riskbrief.report.sources.request import DataSettings
from riskbrief.report.sources.series import Series

FUNDS = ("SPY", "QQQ", "IWM", "EFA", "EEM", "TLT", "IEF", "TIP", "HYG", "GLD", "DBC", "VNQ", "SHV")
BOOKS: dict[str, Mapping[str, float]] = {
    "Shares and bonds, 60/40": {"SPY": 0.6, "IEF": 0.4},
    "Shares, bonds, gold and commodities": {"SPY": 0.3, "TLT": 0.4, "IEF": 0.15, "GLD": 0.075, "DBC": 0.075},
    "13 funds equally": dict.fromkeys(FUNDS, 1 / 13),
    "Nasdaq against the S&P 500": {"QQQ": 1, "SPY": -1},
    "High yield against Treasuries": {"HYG": 1, "IEF": -0.5},
    "Net short small companies": {"IWM": -1, "SPY": 0.3, "GLD": 0.2},
}
KEPT_CLOSES = 60


def _no_fred(series: str) -> Series:
    raise LookupError(series)


def inputs_of(weights: Mapping[str, float], data: DataSettings, as_of: date) -> Inputs:
    rows = [Row("", name, {}, {"value": 1e7 * weight}, None) for name, weight in weights.items()]
    loaded = LoadedBook(data, BookSettings(), rows, {}, _no_fred, Cache(cache_folder()), as_of)
    return book_inputs_at(loaded, as_of, Settings())


def accuracy_table(data: Path) -> str:
    options = DataSettings(holdings="benchmark", prices=str(data / "panels/etf13_multiasset.csv"))
    found = {}
    for name, weights in BOOKS.items():
        scored = BookContext(inputs_of(weights, options, date(2024, 12, 31))).forecasts.scored
        league = standings(scored, seed=0)
        gain, riskmetrics = (league.row(model=model)["mean_gain"] for model in ("headline", "ewma"))
        found[name] = gain, 1 - (1 - gain) / (1 - riskmetrics), scored["headline"].hits().mean()
    found["Mean"] = tuple(np.mean(list(found.values()), axis=0))
    rows = [[name, *(percent(each, 2) for each in numbers)] for name, numbers in found.items()]
    return markdown("The headline, 2015 to 2024", ["Book", "Over GARCH-t", "Over RiskMetrics", "Beyond 99% VaR"], rows)


def late_listing_table() -> str:
    """Each of the demo's 20 stocks in turn keeps only its last closes, at the end of each of five years."""
    stocks, moves = [name for name in demo_book_prices() if name != "SP500"], []
    for year in range(2018, 2023):
        inputs = inputs_of(dict.fromkeys(stocks, 0.05), DataSettings(demo_book=True), date(year, 12, 31))
        assert inputs.book
        for name in stocks:
            dates, closes = unpack(inputs.book.closes[name])
            cut = pack(Closes(dates[-KEPT_CLOSES:], closes[-KEPT_CLOSES:]))
            young = replace(inputs, book=replace(inputs.book, closes=inputs.book.closes | {name: cut}))
            whole, short = (x.risk_of(x.positions)[MAIN_VAR.name] for x in map(BookContext, (inputs, young)))
            moves.append(abs(short / whole - 1))
    row = [number(len(moves)), percent(float(np.median(moves)), 2), percent(max(moves), 2)]
    return markdown(
        f"The move in VaR when one stock of 20 has {KEPT_CLOSES} closes", ["Cases", "Median", "Largest"], [row]
    )


def simulated_book(rng: np.random.Generator, positions: int = 10, days: int = 700) -> tuple[Floats, Floats]:
    """Return daily profits from two common factors and own risks, all GARCH, and tomorrow's true shares of risk."""
    variances, shocks = np.ones(positions + 2), []
    for _ in range(days):
        shocks.append(np.sqrt(variances / 1.5) * rng.standard_t(6, len(variances)))
        variances = 0.02 + 0.08 * shocks[-1] ** 2 + 0.9 * variances
    values = rng.uniform(0.3, 1, positions) * rng.choice([1, 1, 1, -1], positions)
    common = rng.uniform(0.5, 1.3, positions), rng.normal(0, 0.5, positions)
    loadings = np.column_stack([*common, np.diag(rng.uniform(0.5, 1.5, positions))]) * values[:, None]
    covariance = loadings * variances @ loadings.T
    return np.array(shocks) @ loadings.T, covariance.sum(axis=1) / covariance.sum()


def shares_table() -> str:
    rng, errors = np.random.default_rng(1), []
    for pnl, true in (simulated_book(rng) for _ in range(300)):
        recent, worst = weighted(pnl[-WEIGHTED_DAYS:]), pnl[-500:][np.argsort(pnl[-500:].sum(axis=1))[:13]]
        errors.append(np.abs([shares(recent, recent.sum(axis=1)) - true, worst.sum(axis=0) / worst.sum() - true]))
    row = [number(float(error), 1, scale=100) for error in np.mean(errors, axis=(0, 2))]
    return markdown(
        "Mean error of a share of risk, in points", ["Weighted covariance", "Worst 2.5% of 500 days"], [row]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    print(accuracy_table(parser.parse_args().data), late_listing_table(), shares_table(), sep="\n")


if __name__ == "__main__":
    main()
