import pandas as pd
import pytest

import riskbrief
from tests.support.markets import invented_prices


@pytest.fixture(scope="session")
def closes():
    prices = invented_prices(330)
    return pd.Series(prices.closes, pd.DatetimeIndex(prices.dates), name="TEST")


@pytest.fixture(scope="session")
def report(closes):
    return riskbrief.analyse(closes)
