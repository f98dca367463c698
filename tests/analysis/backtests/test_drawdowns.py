from dataclasses import astuple

import numpy as np
import pytest

from riskbrief.analysis.backtests.drawdowns import deepest


def test_drawdowns_by_hand():
    falls = deepest(np.array([100.0, 90, 95, 100, 120, 60, 110, 130, 130, 104, 117]), 5)
    expected = [(4, 5, 7, 0.5), (8, 9, None, 0.2), (0, 1, 3, 0.1)]
    assert [astuple(fall) for fall in falls] == [pytest.approx(each) for each in expected]


def test_a_price_that_never_falls_has_none():
    assert deepest(np.array([1.0, 1, 2, 3]), 5) == []
