import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from riskbrief.analysis.volatility.filters import backcast, decayed_sum, smoothed


@pytest.mark.parametrize("decay", [0, 1e-30, 0.01, 0.5, 0.94, 0.9999, 1])
def test_decayed_sum_agrees_with_scipy(decay):
    values = np.random.default_rng(0).standard_normal((3, 1300))
    np.testing.assert_allclose(decayed_sum(values, decay), lfilter([1], [1, -decay], values), atol=1e-11)


@pytest.mark.parametrize("decay", [0.3, 0.94])
def test_later_values_change_no_bit_of_earlier_sums(decay):
    values = np.random.default_rng(0).random(1300)
    np.testing.assert_array_equal(decayed_sum(values, decay)[:777], decayed_sum(values[:777], decay))


def test_smoothed_agrees_with_pandas():
    values = np.random.default_rng(0).random(200)
    expected = pd.Series([backcast(values), *values]).ewm(alpha=0.06, adjust=False).mean()
    np.testing.assert_allclose(smoothed(values, 0.94), expected, rtol=1e-12)
