import numpy as np
import pytest

from benchmarks.size_and_power import backtest_rejections, comparison_rejections
from riskbrief.analysis.backtests.battery import backtests
from riskbrief.analysis.scored import Scored
from tests.support.scored import normal_forecast, with_losses


def run(realized, seed=0):
    dates = np.arange(len(realized)).astype("datetime64[D]")
    return backtests({"model": Scored(dates, realized, normal_forecast(np.full(len(realized), 0.01)).numbers)}, seed)


def test_a_long_history_with_exactly_the_expected_exceptions_does_not_underflow():
    tests = run(with_losses(5000, range(7, 5000, 20)))
    kupiec = tests.row(span="whole", measure="var_95", test="kupiec")
    assert (kupiec["statistic"], kupiec["p_value"]) == pytest.approx((0, 1), abs=1e-9)
    assert all(0 < p_value <= 1 for p_value in tests["p_value"])


@pytest.mark.parametrize(("on", "kupiec"), [([], 5.03), ([100], 1.18), ([100, 200], 0.11)])
def test_a_year_with_no_back_to_back_exceptions(on, kupiec):
    tests = run(with_losses(250, on)).where(measure="var_99")
    assert round(tests.row(test="kupiec")["statistic"], 2) == kupiec
    assert tests["rejected"] == [False] * 4


def test_only_exceptions_fail_every_test_but_that_of_independence():
    tests = run(with_losses(250, range(250)))
    assert [row["test"] for row in tests.rows if not row["rejected"]] == ["independence"] * 3


def test_the_recent_span_sees_the_last_250_days_alone():
    tests = run(with_losses(600, range(320, 350))).where(measure="var_99", test="kupiec")
    assert tests.row(span="recent")["statistic"] == pytest.approx(5.02517, abs=1e-5)
    assert tests.row(span="whole")["rejected"]


def test_the_seed_moves_the_simulated_p_values_alone():
    realized = np.random.default_rng(0).normal(0, 0.01, 250)
    assert run(realized) == run(realized)
    moved = {a["test"] for a, b in zip(run(realized).rows, run(realized, 1).rows, strict=True) if a != b}
    assert moved == {"dynamic_quantile", "z2"}


def test_size_and_power_of_the_backtests():
    shares = backtest_rejections(1000, 200)
    assert all(share["correct"] < 0.09 for share in shares.values())
    assert all(share["25% too low"] > 0.8 for test, share in shares.items() if test != "independence")
    assert shares["independence"]["constant"] > 0.2
    assert shares["dynamic_quantile"]["constant"] > 0.5


def test_size_and_power_of_the_comparisons():
    for share in comparison_rejections(1000, 100).values():
        assert share["correct"] < 0.1
        assert share["constant"] > 0.25
