"""The returns themselves: are their tails fatter than a normal curve's, and do large moves come together?"""

from typing import Literal, TypedDict

import numpy as np
from scipy.special import chdtrc, ndtr, ndtri

from riskbrief.analysis.arrays import Floats
from riskbrief.analysis.backtests.verdict import SIGNIFICANCE
from riskbrief.analysis.context import Context
from riskbrief.analysis.errors import InputError
from riskbrief.analysis.market import as_dates
from riskbrief.analysis.results import Chapter, Table
from riskbrief.analysis.study.rows import ROUNDING_NOISE
from riskbrief.analysis.tables import chapter, table

LAGS = 60
TEST_LAGS = 21
FAR = 3  # standard deviations
BINS = 60
Tails = Literal["fat", "thin", "not distinguishable from normal"]


class Findings(TypedDict):
    tails: Tails
    clustering: Literal["present", "not detected"]


def compute(context: Context) -> Chapter:
    prices, dates, returns = context.inputs.prices, context.market.dates, context.price_market.returns
    deviation = returns.std(ddof=1)
    if deviation <= ROUNDING_NOISE:
        raise InputError("every daily return is the same, so there is no risk to measure")
    standard = (returns - returns.mean()) / deviation
    of_sizes = autocorrelation(np.abs(returns))
    kurtosis, clustering_p = excess_kurtosis(returns), ljung_box_p(of_sizes[:TEST_LAGS], len(returns))
    clustered = clustering_p < SIGNIFICANCE and of_sizes[:TEST_LAGS].sum() > 0
    correlations = {"lag": np.arange(1, LAGS + 1), "return": autocorrelation(returns), "absolute_return": of_sizes}
    same_size = "every return has the same size"
    return chapter(
        findings=Findings(tails=tails(kurtosis, len(returns)), clustering="present" if clustered else "not detected"),
        values={
            "returns": len(returns),
            "mean": returns.mean(),
            "deviation": deviation,
            "excess_kurtosis": kurtosis,
            "worst_return": returns.min(),
            "worst_date": dates[returns.argmin()],
            "worst_deviations": -standard.min(),
            "best_return": returns.max(),
            "best_date": dates[returns.argmax()],
            "far": FAR,
            "far_losses": np.sum(standard < -FAR),
            "far_gains": np.sum(standard > FAR),
            "far_expected": len(returns) * ndtr(-FAR),
            "size_correlation": of_sizes[0],
            "test_lags": TEST_LAGS,
            "clustering_p": clustering_p,
            "chance_correlation": ndtri(1 - SIGNIFICANCE / 2) / np.sqrt(len(returns)),
        },
        undefined={"size_correlation": same_size, "clustering_p": same_size},
        tables={
            "01_prices": table({"date": as_dates(prices.dates), "close": prices.closes}, key="date", exact=True),
            "02_returns": table({"date": dates, "return": returns}, key="date"),
            "histogram": histogram(returns),
            "autocorrelation": table(correlations, key="lag", undefined={"absolute_return": same_size}, export=False),
        },
    )


def excess_kurtosis(returns: Floats) -> float:
    squares = (returns - returns.mean()) ** 2
    return float(np.mean(squares**2) / np.mean(squares) ** 2 - 3)


def tails(kurtosis: float, days: int) -> Tails:
    """Under a normal curve, excess kurtosis has a standard error near sqrt(24 / days)."""
    reach = ndtri(1 - SIGNIFICANCE / 2) * np.sqrt(24 / days)
    return "fat" if kurtosis > reach else "thin" if kurtosis < -reach else "not distinguishable from normal"


def autocorrelation(values: Floats) -> Floats:
    """At lags of 1 to LAGS days."""
    if values.std() <= ROUNDING_NOISE:
        return np.full(LAGS, np.nan)
    centred = values - values.mean()
    spread = np.sum(centred**2)
    return np.array([np.sum(centred[lag:] * centred[:-lag]) / spread for lag in range(1, LAGS + 1)])


def ljung_box_p(correlations: Floats, days: int) -> float:
    """Ljung and Box (1978): the chance of autocorrelations this large among independent days."""
    lags = np.arange(1, len(correlations) + 1)
    return float(chdtrc(len(lags), days * (days + 2) * np.sum(correlations**2 / (days - lags))))


def histogram(returns: Floats) -> Table:
    """The days in each range of returns, and those of a normal curve with the same mean and deviation."""
    days, edges = np.histogram(returns, BINS)
    normal = len(returns) * np.diff(ndtr((edges - returns.mean()) / returns.std(ddof=1)))
    columns = {"bin": np.arange(BINS), "low": edges[:-1], "high": edges[1:], "days": days, "normal_days": normal}
    return table(columns, key="bin", export=False)
