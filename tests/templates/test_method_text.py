import dataclasses

import numpy as np
import pytest
from msgspec.structs import replace

from riskbrief.analysis.context import Context
from riskbrief.analysis.models import historical
from riskbrief.analysis.settings import ForecastSettings, Settings
from riskbrief.analysis.volatility.filters import RISKMETRICS_DECAY
from tests.support.documents import results_of, text_of
from tests.support.scored import scored_context

CONTEXT = scored_context(100)
RESULTS = results_of(CONTEXT, "method")


def test_each_model_is_described_with_the_constants_that_it_uses():
    text = text_of(RESULTS)
    assert all(f"| {label} | " in text for label in RESULTS.models.values())
    assert f"the last {historical.DAYS} returns" in text
    assert f"a decay of {RISKMETRICS_DECAY} " in text


@pytest.mark.parametrize(
    ("weeks_earlier", "words"),
    [(0, "ends before the first day scored here"), (520, "But 100 of the scored days fall before 2016")],
)
def test_days_that_the_design_could_have_seen_are_declared(weeks_earlier, words):
    context, earlier = Context(CONTEXT.inputs), np.timedelta64(weeks_earlier, "W")
    market = dataclasses.replace(CONTEXT.market, dates=CONTEXT.market.dates - earlier)
    context.forecasts = dataclasses.replace(CONTEXT.forecasts, market=market, dates=CONTEXT.forecasts.dates - earlier)
    assert words in text_of(results_of(context, "method"))


def test_the_model_on_page_one_is_named():
    approved = replace(RESULTS, settings=Settings(forecast=ForecastSettings(model="gjr_t")))
    assert "The headline of this edition is the quantile network." in text_of(RESULTS)
    assert "Page one’s model, GJR-t, was chosen in the settings." in text_of(approved)
