"""Invented profit and loss, with a vendor's VaR."""

from datetime import date

import numpy as np

from riskbrief.analysis.analyse import context_of
from riskbrief.analysis.inputs import Source
from riskbrief.analysis.settings import Settings
from riskbrief.analysis.volatility.filters import smoothed
from riskbrief.report.building.backtest import backtest_inputs
from riskbrief.report.sources.outside.check import Columns, checked_forecasts
from riskbrief.report.sources.outside.options import BacktestOptions
from tests.support.documents import results_of
from tests.support.markets import invented_prices


def vendor_columns(days=300, *, seed=1, early=False, last=date(2024, 6, 28)):
    """An EWMA VaR in money. With `early`, each row's VaR is the one made at that day's close."""
    prices = invented_prices(days + 81, seed=seed, last=last)
    pnl = np.round(1e7 * np.diff(np.log(prices.closes)), 2)
    var = np.round(2.7 * np.sqrt(smoothed(pnl**2, 0.94)), 2)
    var = var[1:] if early else var[:-1]
    return {"date": list(prices.dates[-days:]), "pnl": pnl[-days:].tolist(), "var_99": var[-days:].tolist()}


def times(factor, values):
    return [factor * value for value in values]


def write_columns(path, columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    path.write_text("".join(",".join("" if cell is None else str(cell) for cell in row) + "\n" for row in rows))
    return path


def checked(columns, **options):
    return checked_forecasts(Columns(columns), BacktestOptions(**options))


def context_for(columns, **options):
    source = Source(kind="file", name="vendor.csv")
    return context_of(backtest_inputs(checked(columns, **options), "VENDOR", source, Settings()))


def validation(columns, **options):
    return results_of(context_for(columns, **options))
