from datetime import date

import numpy as np
import pytest

from benchmarks import accuracy
from tests.support.markets import invented_market, shared


def test_the_held_out_series_are_thirteen_windows_of_ten_years():
    series = accuracy.held_out_series(shared(""))
    assert len(series) == 13
    assert not {"AAPL", "KO"} & set(series)
    assert series["WTI oil"].dates[-1] == date(2019, 12, 31)
    assert all(3640 < (prices.dates[-1] - prices.dates[0]).days < 3653 for prices in series.values())


def test_the_tables_hold_the_scores_of_a_plain_calculation():
    scored = accuracy.score(*invented_market(1300), accuracy.HELD_OUT_MODELS)
    realized, models, levels = (
        scored.forecasts.chances.realized,
        scored.forecasts.models,
        np.array([[0.01], [0.025], [0.05]]),
    )
    own, benchmark = (
        realized + np.array([*models[name].numbers.values()])[:3, :-1] for name in ("headline", "garch_t")
    )
    own_loss, benchmark_loss = (np.maximum(levels * each, (levels - 1) * each).sum(axis=1) for each in (own, benchmark))
    gain = np.mean(1 - own_loss / benchmark_loss)
    series = {"TEST": scored}
    assert accuracy.mean_gain(series, "headline") == pytest.approx(gain)
    assert accuracy.hit_rate_error(series, "headline") == pytest.approx(
        abs((own < 0).mean(axis=1) / levels.T - 1).mean()
    )
    printed = f"{100 * gain:+.2f}%".replace("-", "−")
    assert f"| TEST | {printed} (" in accuracy.held_out_table(series)
    assert f"| `headline`, with VIX | {printed} |" in accuracy.reference_table(scored, scored)
