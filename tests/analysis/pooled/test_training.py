import json
from dataclasses import replace
from importlib.resources import files

import numpy as np
import pytest

from riskbrief.analysis.backtests.scores import pinball
from riskbrief.analysis.fits import Period
from riskbrief.analysis.market import market_of
from riskbrief.analysis.pooled import training
from riskbrief.analysis.pooled.history import History
from riskbrief.analysis.pooled.network import OUTPUTS, Network, Weights, curves_of, shipped_weights
from riskbrief.analysis.pooled.predict import LAST_TRAINING_DAY, over_periods
from riskbrief.analysis.pooled.rows import TrainingMarket, rows_of
from riskbrief.analysis.volatility.curves import LEVELS, position
from riskbrief.report.training.__main__ import as_json
from riskbrief.report.training.markets import read_markets
from riskbrief.report.version import package_digest
from tests.support.markets import invented_market, invented_ranges, shared


def invented(seed):
    prices, implied = invented_market(3000, seed=seed)
    market = market_of(prices, implied, invented_ranges(prices) if seed == 0 else None)
    return TrainingMarket(str(seed), "indices", market.dates, History(market.returns, market.ranges, market.implied))


def test_the_gradient_agrees_with_finite_differences():
    rng = np.random.default_rng(0)
    network = Network(*(0.3 * rng.standard_normal(shape) for shape in ((4, 3), (3, OUTPUTS), OUTPUTS, 4)))
    inputs, outcomes = rng.standard_normal((20, 4)), 3 * rng.standard_normal(20)

    def loss(name, step):
        curves = curves_of(replace(network, **{name: getattr(network, name) + step}).outputs(inputs))
        return (pinball(outcomes[:, None], -curves, LEVELS) @ training.LEVEL_WEIGHTS).mean()

    for name, slope in vars(training.gradient(network, inputs, outcomes)).items():
        steps = 1e-6 * np.eye(slope.size).reshape(-1, *slope.shape)
        np.testing.assert_allclose(slope.ravel(), [(loss(name, x) - loss(name, -x)) / 2e-6 for x in steps], atol=1e-6)


def test_training_is_repeatable_and_its_file_forecasts_an_unseen_market(monkeypatch):
    monkeypatch.setattr(training, "_IMPLIED_ROWS", 3000)
    rows = rows_of([invented(seed) for seed in range(4)])
    assert rows.names == shipped_weights().scaling.names
    designs = replace(training.NEXT_DAY, seeds=1, steps=200), replace(training.LONGER, seeds=1, steps=10)
    text = as_json(training.train(rows, *designs))
    assert text == as_json(training.train(rows, *designs))
    unseen = History(invented(9).history.returns)
    curves = over_periods(unseen, [Period(999, 999, 2998)], Weights.of(json.loads(text))).curves().values
    outcomes, var = unseen.returns[1000:], -curves[:, position(0.05)]
    assert (outcomes < -var).mean() == pytest.approx(0.05, abs=0.015)
    assert pinball(outcomes, var, 0.05).mean() < 0.97 * pinball(outcomes, -np.quantile(outcomes, 0.05), 0.05).mean()


def test_a_row_s_outcomes_follow_its_day_and_a_short_mirrors_a_long():
    market = invented(1)
    long, short = np.split(rows_of([market]).outcomes, 2)
    np.testing.assert_array_equal(short, -long)
    assert len(long) == 2999 - 249 - 20
    assert long[0, 2] / long[0, 0] == pytest.approx(
        market.history.returns[250:260].sum() / 10**0.5 / market.history.returns[250]
    )


def test_the_shipped_weights_are_small():
    assert len(files("riskbrief.analysis.pooled").joinpath("weights.json").read_bytes()) < 1_000_000


def test_no_training_market_reaches_past_2015():
    markets = read_markets(shared(""))
    assert len(markets) == 190
    assert max(market.dates[-1] for market in markets) == np.datetime64(LAST_TRAINING_DAY)


def test_other_weights_are_other_code(tmp_path):
    digests = set()
    for name, weights in (("one", "[1]"), ("other", "[2]")):
        (tmp_path / name).mkdir()
        (tmp_path / name / "weights.json").write_text(weights)
        digests.add(package_digest(str(tmp_path / name)))
    assert len(digests) == 2
