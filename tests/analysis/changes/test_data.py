from riskbrief.analysis.changes.data import DataChange, Revision, data_change
from riskbrief.analysis.inputs import Prices
from tests.support.changes import cut, with_close, without
from tests.support.markets import weekdays

DAYS = weekdays(6)
PRICES = Prices(DAYS, (100.0, 101.0, 102.0, 103.0, 104.0, 105.0))


def test_a_window_that_slides_revises_nothing():
    assert data_change(cut(PRICES, stop=-1), cut(PRICES, 1)) == DataChange([DAYS[5]], [DAYS[0]], [], 4)


def test_days_changed_filled_in_or_withdrawn_inside_both_windows_are_revisions():
    change = data_change(without(PRICES, 1), without(with_close(PRICES, 5, 2), 3))
    revised = [Revision(DAYS[1], None, 101), Revision(DAYS[3], 103, None), Revision(DAYS[5], 105, 210)]
    assert change == DataChange([], [], revised, 3)


def test_windows_that_share_no_day():
    assert data_change(cut(PRICES, stop=2), cut(PRICES, 4)) == DataChange([*DAYS[4:]], [*DAYS[:2]], [], 0)


def test_a_series_that_one_side_lacks():
    assert data_change(None, PRICES) == DataChange([*DAYS], [], [], 0)
    assert data_change(PRICES, None) == DataChange([], [*DAYS], [], 0)


def test_no_change_is_false():
    assert not data_change(PRICES, PRICES)
    assert not data_change(None, None)
