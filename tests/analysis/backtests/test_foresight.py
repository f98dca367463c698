import numpy as np
import pytest

from benchmarks.foresight import warning_rates
from riskbrief.analysis.backtests.foresight import foresight


def test_honest_models_are_seldom_suspect_and_those_that_know_their_day_mostly_are():
    rates = warning_rates(1000, 40, seed=5)
    assert max(rate for name, rate in rates.items() if name.startswith("Honest")) <= 0.05
    assert min(rate for name, rate in rates.items() if not name.startswith("Honest")) >= 0.75


@pytest.mark.parametrize("var", [np.full(300, 2.0), np.zeros(300), 1.01 ** np.arange(300)])
def test_a_var_that_never_reacts_is_not_suspect(var):
    assert foresight(np.random.default_rng(0).standard_normal(300), var) == (0, 0, False)
