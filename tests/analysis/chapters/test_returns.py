import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.diagnostic import acorr_ljungbox
from statsmodels.tsa.stattools import acf

from riskbrief.analysis.context import Context
from riskbrief.analysis.errors import InputError
from tests.support.markets import inputs_of
from tests.support.study import prices_from


def chapter_of(returns):
    return Context(inputs_of(prices_from(returns))).chapter("returns")


def test_statistics_agree_with_scipy_and_statsmodels():
    returns = 0.01 * np.random.default_rng(0).standard_t(4, 800)
    chapter = chapter_of(returns)
    assert chapter.values["excess_kurtosis"] == pytest.approx(stats.kurtosis(returns))
    assert chapter.values["clustering_p"] == pytest.approx(acorr_ljungbox(np.abs(returns), [21])["lb_pvalue"].item())
    assert chapter.values["far_losses"] == (stats.zscore(returns, ddof=1) < -3).sum()
    assert chapter.tables["autocorrelation"]["return"] == pytest.approx(acf(returns, nlags=60)[1:])
    assert chapter.tables["02_returns"]["return"] == pytest.approx(returns)
    assert sum(chapter.tables["histogram"]["normal_days"]) == pytest.approx(800, abs=1)


def test_the_closes_keep_every_digit():
    returns = np.random.default_rng(0).normal(0, 0.01, 100)
    prices = prices_from(returns)
    expected = {"date": [day.isoformat() for day in prices.dates], "close": list(prices.closes)}
    assert chapter_of(returns).tables["01_prices"].columns == expected


def test_findings_follow_the_process_behind_the_returns():
    rng = np.random.default_rng(1)
    normal = rng.normal(0, 0.01, 1000)
    cases = [normal, normal * np.repeat([1, 4, 1, 1], 250), rng.uniform(-0.01, 0.01, 1000)]
    assert [tuple(chapter_of(returns).findings.values()) for returns in cases] == [
        ("not distinguishable from normal", "not detected"),
        ("fat", "present"),
        ("thin", "not detected"),
    ]


def test_returns_that_never_vary_are_refused():
    with pytest.raises(InputError, match="every daily return is the same"):
        chapter_of([0] * 400)
