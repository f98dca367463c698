import numpy as np

from riskbrief.analysis.thinning import outline

DATES = np.datetime64("1930-01-01") + np.arange(25_000)
LINE = np.random.default_rng(0).standard_normal(25_000)


def test_a_long_line_keeps_its_ends_and_extremes_within_the_budget():
    kept = outline(DATES, LINE, points=1000)
    assert 500 <= len(kept) <= 1004
    assert {0, 24_999, LINE.argmin(), LINE.argmax()} <= set(kept)


def test_a_short_line_is_kept_whole():
    assert outline(DATES[:900], LINE[:900], points=1000).tolist() == list(range(900))


def test_the_same_days_are_kept_when_the_window_moves():
    today, tomorrow = (set(DATES[days][outline(DATES[days], LINE[days])]) for days in (slice(-1), slice(1, None)))
    assert len(today ^ tomorrow) <= 8
