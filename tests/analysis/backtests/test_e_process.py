import numpy as np
import pytest
from scipy import stats

from riskbrief.analysis.backtests.e_process import ALERT_FROM, e_test, log_growth, monitor_start, payouts, wealth

VAR, ES = 1.959964, 2.337803


def growth_of(realized, var=VAR, es=ES):
    return log_growth(realized, np.full(len(realized), var), np.full(len(realized), es), 0.025)


def test_the_process_matches_a_plain_loop():
    realized = 1.2 * np.random.default_rng(0).standard_normal(600)
    paid = [max(-each - VAR, 0) / (0.025 * (ES - VAR)) for each in realized]
    expected = [1.0]
    for day in range(1, 600):
        past = np.array(paid[max(day - 250, 0) : day])
        bet = np.clip((past.mean() - 1) / (past.var() + (past.mean() - 1) ** 2), 0, 0.5)
        expected.append(expected[-1] * (1 - bet + bet * paid[day]))
    assert expected[-1] > 5
    assert wealth(growth_of(realized)) == pytest.approx(expected)


def test_the_bet_is_fair_for_a_correct_model():
    realized = stats.norm.ppf((np.arange(200_000) + 0.5) / 200_000)
    assert payouts(realized, VAR, ES, 0.025).mean() == pytest.approx(1, abs=0.001)


def test_a_correct_model_watched_every_day_rarely_raises_the_alert():
    histories = np.random.default_rng(1).standard_normal((1000, 500))
    highest = np.array([e_test(growth_of(realized)).statistic for realized in histories])
    assert (highest >= ALERT_FROM).mean() <= 0.05
    assert 0 < (highest >= 2).mean() <= 0.5


def test_without_a_hit_nothing_is_staked():
    assert wealth(growth_of(np.zeros(300))).tolist() == [1] * 300


def test_extreme_cases_stay_finite():
    assert e_test(growth_of(np.full(25_000, -9.0))).statistic == pytest.approx(1e100)
    assert np.isfinite(growth_of(np.tile([0, -9.0], 50), es=VAR)).all()


def test_the_monitor_starts_on_the_same_day_when_the_window_moves():
    dates = np.arange("2020-03-01", "2024-06-01", dtype="datetime64[D]")
    for window in (dates[:-30], dates[30:]):
        assert str(window[monitor_start(window)]) == "2023-01-01"
    assert monitor_start(dates[-99:]) == 0
