from functools import cache

import numpy as np
import pytest

from riskbrief.analysis.context import Context
from riskbrief.analysis.fits import Period
from riskbrief.analysis.inputs import Prices
from riskbrief.analysis.measures import MAIN_VAR
from riskbrief.analysis.settings import ReportSettings, Settings
from riskbrief.analysis.volatility import paths
from riskbrief.analysis.volatility.garch import filtered
from riskbrief.report.figures.export import draw_chapter
from tests.support.changes import cut
from tests.support.documents import altered, results_of, text_of
from tests.support.forecasts import FITTER
from tests.support.markets import inputs_of, invented_market, invented_ranges

PRICES, IMPLIED = invented_market(1300)
SETTINGS = Settings(report=ReportSettings(position=1e6, currency="EUR"))


@cache
def context(prices=PRICES):
    return Context(inputs_of(prices, implied=IMPLIED, ranges=invented_ranges(prices), settings=SETTINGS), FITTER)


def history(prices=PRICES):
    return context(prices).chapter("horizons").tables["horizons"]


def test_the_table_has_its_fixed_columns_and_agrees_with_page_one():
    assert ",".join(history().columns) == "date,days,model,var_99,var_975,var_95,es_975,realized"
    today, page = history().where(date=str(PRICES.dates[-1]), model="headline"), context().chapter("summary").values
    assert today["days"] == [1, 5, 10, 20]
    assert (today["var_99"][0], today["var_99"][2]) == (page["var_99"], page["var_99_10d"])
    assert today["es_975"][2] == page["es_975_10d"]


def test_an_outcome_is_the_return_over_the_days_that_follow():
    realized = history().where(days=20, model="sqrt_time")["realized"]
    assert realized[0] == pytest.approx(np.log(PRICES.closes[1020] / PRICES.closes[1000]))
    assert realized[-21:] == [pytest.approx(np.log(PRICES.closes[-1] / PRICES.closes[-21])), *[None] * 20]


def test_the_square_root_of_time_scales_garch():
    garch = context().forecasts.models["garch_t"].numbers["var_95"]
    assert history().where(days=5, model="sqrt_time")["var_95"] == pytest.approx(5**0.5 * garch)


def test_no_model_sees_a_later_day_or_the_price_level_at_any_horizon():
    earlier = history(cut(PRICES, stop=-7))
    assert earlier["var_99"] == history()["var_99"][: len(earlier["date"])]
    scaled = history(Prices(PRICES.dates, tuple(0.0137 * close for close in PRICES.closes)))
    assert scaled["es_975"] == pytest.approx(history()["es_975"], rel=1e-7)


def test_joined_gjr_paths_agree_with_a_plain_simulation_from_each_close(monkeypatch):
    monkeypatch.setattr(paths, "PATHS", 60_000)
    market, period, measure = context().market, Period(1100, 1100, 1299), MAIN_VAR._replace(days=10)
    found = paths.path_losses(market, [period], [measure], seed=5, fitter=FITTER)[measure]
    (run,) = filtered(market, [period], FITTER, asymmetric=True)
    rng = np.random.default_rng(0)
    for day in (run.ahead.argmin(), run.ahead.argmax()):
        variance, total = np.full(100_000, run.ahead[day] ** 2), 0
        for _ in range(10):
            errors, garch = np.sqrt(variance) * rng.choice(run.residuals, len(variance)), run.garch
            variance = garch.omega + (garch.alpha + garch.gamma * (errors < 0)) * errors**2 + garch.beta * variance
            total = total + garch.mu + errors
        assert found[day] == pytest.approx(-np.quantile(total, 0.01), rel=0.04)


@pytest.mark.parametrize(
    ("findings", "words"),
    [
        ({"ten_day_coverage": "not rejected"}, "within the reach of chance"),
        ({"ten_day_coverage": "too many exceptions"}, "too often"),
        ({"ten_day_coverage": "too few exceptions"}, "too seldom"),
        ({"ten_days_against_square_root": "lower loss"}, "scored better"),
        ({"ten_days_against_square_root": "higher loss"}, "scored worse"),
        ({"ten_days_against_square_root": "cannot be told apart"}, "cannot be told apart from that of"),
    ],
)
def test_each_finding_has_its_words(findings, words):
    assert words in text_of(altered(results_of(context(), "horizons"), "horizons", findings=findings))


def test_the_shortest_history_gets_figures_and_no_tests():
    results = results_of(Context(inputs_of(cut(PRICES, -301)), FITTER), "horizons")
    assert "too short to test" in text_of(results)
    assert len(results.chapters["horizons"].tables["horizons_latest"].rows) == 12
    assert not draw_chapter(results, "horizons")
    assert set(draw_chapter(results_of(context(), "horizons"), "horizons")) == {"horizons-chart"}


def test_the_headline_s_early_days_are_in_both_tables_and_among_the_worst_days():
    daily = context().chapter("league").tables["forecasts"].where(model="headline")
    again = history().where(model="headline", days=1)
    assert daily["date"][0] == str(PRICES.dates[250])
    assert all(daily[name] == again[name] for name in ("date", "var_99", "es_975", "realized"))
    young = context(cut(PRICES, -700)).chapter("worst_days").tables["evening_before"]
    assert len(young.where(model="headline")["var_99"]) == 6
    assert None not in young.where(model="headline")["var_99"]
    assert None in young.where(model="garch_t")["var_99"]
