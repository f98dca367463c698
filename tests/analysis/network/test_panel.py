from datetime import date

import numpy as np
import pytest

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.inputs import Panel
from riskbrief.analysis.network import panel
from riskbrief.analysis.network.panel import returns_of, split_panel
from riskbrief.analysis.network.study import unseen_questions
from tests.support.networks import invented_panel

HORIZONS = (1, 5, 10)
PANEL = invented_panel()


def outcome_dates(split, examples):
    return split.dates[examples.days + examples.horizon].astype(object)


def training_bytes(split):
    return [part.tobytes() for each in split.training for part in (each.lags, each.outcomes)]


def test_the_last_two_calendar_years_are_unseen_at_every_horizon():
    split = split_panel(PANEL, HORIZONS)
    assert [outcome_dates(split, each).max() for each in split.training] == [date(2022, 12, 30)] * 3
    assert outcome_dates(split, split.unseen).min() == date(2023, 1, 2)
    assert len(split.unseen) == 3 * sum(day.year >= 2023 for day in PANEL.dates)
    assert not split.sampled


@pytest.mark.parametrize("most", [70_000, 1500])
def test_neither_new_days_nor_new_assets_change_the_training_data(monkeypatch, most):
    monkeypatch.setattr(panel, "MOST_TRAINING_ROWS", most)
    earlier = Panel(PANEL.dates[:-40], {name: closes[:-40] for name, closes in PANEL.closes.items()})
    later = Panel(PANEL.dates, {"NEW": (None,) * 1000 + PANEL.closes["A0"][1000:]} | PANEL.closes)
    assert training_bytes(split_panel(earlier, HORIZONS)) == training_bytes(split_panel(later, HORIZONS))


def test_a_short_panel_leaves_only_its_last_year_unseen():
    split = split_panel(invented_panel(days=600), HORIZONS)
    assert outcome_dates(split, split.unseen).min() == date(2024, 1, 1)


@pytest.mark.parametrize(("days", "last"), [(1, date(2024, 6, 28)), (300, date(2024, 6, 28)), (480, date(2024, 1, 9))])
def test_a_panel_that_is_too_short_is_refused(days, last):
    with pytest.raises(InputError, match="the panel is too short: it needs 1,000 rows before 2024-01-01"):
        split_panel(invented_panel(days=days, last=last), HORIZONS)


def test_a_return_never_spans_a_hole():
    returns = returns_of(Panel(PANEL.dates[:6], {"A": (None, 100.0, 110.0, None, 200.0, 220.0)}))
    np.testing.assert_allclose(returns[0], [np.nan, np.log(1.1), np.nan, np.nan, np.log(1.1)])


def test_assets_may_start_late_end_early_or_give_nothing():
    closes, blank = PANEL.closes["A0"], (None,)
    ragged = {"LATE": blank * 900 + closes[900:], "EARLY": closes[:100] + blank * 1000, "NONE": blank * 1099 + (1.0,)}
    whole, split = split_panel(PANEL, HORIZONS), split_panel(Panel(PANEL.dates, PANEL.closes | ragged), HORIZONS)
    assert (split.assets, split.assets_left_out) == (5, 1)
    assert len(split.training[0]) - len(whole.training[0]) == 100 - 21
    assert len(split.unseen) - len(whole.unseen) == 200 - 21
    assert np.isfinite(unseen_questions(split).curves().values).all()


def test_rows_past_the_caps_are_sampled(monkeypatch):
    monkeypatch.setattr(panel, "MOST_TRAINING_ROWS", 1200)
    monkeypatch.setattr(panel, "MOST_UNSEEN_ROWS", 600)
    split = split_panel(PANEL, HORIZONS)
    assert split.sampled
    assert (len(split.training[0]), len(split.unseen)) == pytest.approx((1200, 600), rel=0.1)
