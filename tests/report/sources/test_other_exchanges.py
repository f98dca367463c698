"""A market other than the four main ones is known by its holidays, with no setting."""

from datetime import date

import pytest

from riskbrief.report.sources.calendars import calendar_of
from tests.support.markets import weekdays


def closes_on(exchange, last):
    return list(filter(calendar_of([last], chosen=exchange).is_open, weekdays(800, last)))


@pytest.mark.parametrize(
    ("exchange", "last_close", "reopens"),
    [
        ("XHKG", date(2025, 1, 28), date(2025, 2, 3)),  # the Lunar New Year
        ("XSHG", date(2025, 9, 30), date(2025, 10, 9)),  # Golden Week
        ("XTSE", date(2024, 12, 24), date(2024, 12, 27)),
    ],
)
def test_a_holiday_is_neither_forecast_nor_taken_for_stale_data(exchange, last_close, reopens):
    calendar = calendar_of(closes_on(exchange, last_close))
    assert calendar.next_open_day(last_close) == reopens
    assert calendar.stale_days(last_close, reopens) == 0


def test_the_name_that_is_stored_gives_the_same_calendar():
    dates = closes_on("XHKG", date(2025, 1, 28))
    assert calendar_of(dates, chosen=calendar_of(dates).name) == calendar_of(dates)


def test_a_close_on_one_of_its_holidays_rules_an_exchange_out():
    dates = sorted([*closes_on("XHKG", date(2025, 1, 28)), date(2024, 10, 1)])
    assert calendar_of(dates).name == "weekdays"
