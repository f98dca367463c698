"""The days that a weekly or monthly mail covers."""

import pytest

from riskbrief.analysis.interval import interval_after
from riskbrief.analysis.settings import ReportSettings, Settings
from tests.support.changes import with_close
from tests.support.documents import results_of
from tests.support.markets import inputs_of, invented_prices


@pytest.mark.parametrize(("position", "factor"), [(1e6, 0.9), (-1e6, 1.1)])
def test_the_worst_day_and_the_var_are_shares_of_value_as_on_page_one(position, factor):
    prices = with_close(invented_prices(400), -1, factor)
    inputs = inputs_of(prices, settings=Settings(report=ReportSettings(position=position)))
    results = results_of(inputs, "summary", "recent_days")
    found, summary = interval_after(prices.dates[-6], results), results.chapters["summary"]
    assert (found.days, found.worst_date) == (5, str(prices.dates[-1]))
    assert found.worst == pytest.approx(-abs(prices.closes[-1] / prices.closes[-2] - 1))
    assert found.highest_var == pytest.approx(summary.tables["headline"].row(measure="var_99")["of_nav"])
