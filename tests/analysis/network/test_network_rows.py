import numpy as np

from riskbrief.analysis.network.rows import examples_of

RETURNS = np.random.default_rng(0).standard_normal(200) / 100


def test_a_row_holds_the_last_five_returns_and_the_sum_of_the_next():
    (examples,) = examples_of(RETURNS, (10,))
    assert (examples.days[0], examples.days[-1]) == (19, 189)
    np.testing.assert_array_equal(examples.lags[0], RETURNS[[19, 18, 17, 16, 15]])
    np.testing.assert_allclose(examples.outcomes[0], RETURNS[20:30].sum())


def test_no_row_or_outcome_spans_a_hole():
    returns = np.where(np.arange(200) == 100, np.nan, RETURNS)
    one_day, five_days = examples_of(returns, (1, 5))
    assert set(range(19, 199)) - set(one_day.days) == set(range(99, 105))
    assert set(range(19, 195)) - set(five_days.days) == set(range(95, 105))


def test_a_row_warms_up_again_after_a_long_hole():
    returns = np.where((np.arange(200) >= 50) & (np.arange(200) < 150), np.nan, RETURNS)
    (examples,) = examples_of(returns)
    assert examples.days[examples.days > 50][0] == 169
