import numpy as np
import pandas as pd
import pytest

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.inputs import Prices
from riskbrief.analysis.study.rows import daily_inputs, scale_of
from riskbrief.analysis.study.split import split_of
from tests.support.markets import invented_prices
from tests.support.study import prices_from, rows_from


def test_inputs_agree_with_pandas():
    returns = pd.Series(np.random.default_rng(0).normal(0, 0.01, 60))
    sizes = returns.abs()
    expected = np.column_stack([returns, sizes, sizes.rolling(5).mean(), sizes.rolling(21).mean()])
    inputs = daily_inputs(returns.to_numpy())
    np.testing.assert_allclose(inputs[20:], expected[20:])
    assert np.isnan(inputs[:20]).all()


def test_the_label_is_about_the_next_day():
    prices = prices_from([0.001] * 23 + [-0.02, 0.001])
    rows = rows_from(prices)
    assert rows.labels.tolist() == [False, False, True, False]
    assert (rows.dates[2], rows.target_dates[2]) == prices.dates[-3:-1]


def test_crashing_the_last_close_changes_no_earlier_input():
    prices = invented_prices(300)
    before, after = rows_from(prices), rows_from(Prices(prices.dates, (*prices.closes[:-1], prices.closes[-1] / 2)))
    assert np.array_equal(before.inputs, after.inputs)
    assert np.array_equal(before.labels[:-1], after.labels[:-1])
    assert after.labels[-1]
    assert (before.last_inputs != after.last_inputs).all()


def test_the_scale_uses_the_sample_deviation():
    inputs = np.array([[1.0, 7], [2, 7], [3, 7]])
    assert scale_of(inputs).standardise(inputs).tolist() == [[-1, 0], [0, 0], [1, 0]]


@pytest.mark.parametrize(
    ("returns", "reason"),
    [
        ([0.01] * 10, "too little history"),
        ([0.02, -0.02] * 100, "too little history: the study's validation split has 36 of 179 rows and needs 42"),
        ([0.001, -0.001] * 200, r"train split \(.*\) has no large losses"),
        ([0.02, -0.02] * 150 + [0.001] * 100, r"test split \(.*\) has no large losses"),
        ([-0.02] * 400, "has only large losses"),
    ],
)
def test_an_unusable_split_is_refused_in_one_line(returns, reason):
    with pytest.raises(InputError, match=reason) as refusal:
        split_of(rows_from(prices_from(returns)), (0.6, 0.8))
    assert "\n" not in str(refusal.value)
