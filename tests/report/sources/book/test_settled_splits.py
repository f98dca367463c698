"""A split that the user states for one of a book's instruments."""

from datetime import date

import numpy as np
import pytest

from riskbrief.analysis.book.packing import Closes
from riskbrief.analysis.settings import DoubtSettings
from riskbrief.report.sources.book.checks import settled

DATES = np.arange(np.datetime64("2024-06-03"), np.datetime64("2024-06-07"))
ADJUSTED = [50.0, 51.0, 50.5, 52.0]


@pytest.mark.parametrize("given", [[100.0, 102.0, 50.5, 52.0], ADJUSTED])
def test_it_is_applied_once_whether_or_not_the_vendor_has_since_adjusted(given):
    closes = Closes(DATES, np.array(given))
    assert settled(closes, DoubtSettings(splits={date(2024, 6, 5): 2})).values.tolist() == ADJUSTED
    assert closes.values.tolist() == given


def test_one_that_is_still_to_come_changes_no_close():
    closes = Closes(DATES, np.array(ADJUSTED))
    assert settled(closes, DoubtSettings(splits={date(2024, 6, 10): 2})).values.tolist() == ADJUSTED
