"""Weekly and monthly mail, and the brief."""

from datetime import UTC, date, datetime, timedelta

import pytest

from riskbrief.report import clock
from tests.support.desk import FRI, MON, THU, TUE, WED
from tests.support.smtp_server import text_of

A, B = "a@example.com", "b@example.com"
pytestmark = pytest.mark.usefixtures("quick")


@pytest.fixture
def issue(desk, monkeypatch):
    def publish_and_send(day, **edition):
        monkeypatch.setattr(clock, "now", lambda: datetime(day.year, day.month, day.day, 23, tzinfo=UTC))
        desk.publish(day, target=day + timedelta(3 if day.weekday() == 4 else 1), **edition)
        return desk.send()

    return publish_and_send


def heads(smtp, address):
    return [subject.rpartition(": ")[0] for subject in smtp.subjects(address)]


def test_a_weekly_mail_compares_with_the_last_that_its_reader_got_and_covers_the_days_between(desk, smtp, issue):
    desk.configure(to=[A], lists=[{"to": [B], "every": "week"}])
    issue(date(2024, 6, 20))
    issue(date(2024, 6, 21), var=0.031)
    issue(MON)
    issue(TUE, last_day="exception", limit="breached")
    issue(WED)
    issue(FRI, var=0.025)
    desk.send()
    assert len(smtp.inbox(A)) == 6
    assert heads(smtp, B) == ["TEST weekly, 2024-06-21", "TEST weekly, 2024-06-28"]
    text = text_of(smtp.inbox(B)[1])
    assert "covers the 5 trading days since your last one, of 21 June 2024. The 99% VaR was 3.10% (" in text
    assert "and is 2.50% (" in text
    assert "ended on 26 June 2024, after 1 trading day from 25 June 2024." in text
    assert "beyond the 99% VaR on 25 June 2024." in text


def test_a_period_whose_last_close_was_not_mailed_is_reported_with_the_next(desk, smtp, issue):
    desk.configure(lists=[{"to": [A], "every": "week"}, {"to": [B], "every": "month"}])
    issue(date(2024, 6, 20))
    smtp.down = True
    assert issue(date(2024, 6, 21)).exit_code == 1
    smtp.recover()
    for day in (MON, TUE, THU, FRI):
        issue(day)
    assert heads(smtp, A) == ["TEST weekly, 2024-06-24", "TEST weekly, 2024-06-28"]
    assert heads(smtp, B) == ["TEST monthly, 2024-06-28"]


def test_a_monthly_reader_who_asked_for_alerts_gets_both_and_only_the_mailed_close_is_corrected(desk, smtp, issue):
    desk.configure(alerts_only=[A], lists=[{"to": [A, B], "every": "month"}])
    issue(MON)
    issue(MON, var=0.03)
    issue(TUE, last_day="exception")
    issue(FRI)
    issue(FRI, var=0.03)
    monthly = ["TEST monthly, 2024-06-28", "Correction: TEST monthly, 2024-06-28"]
    assert (heads(smtp, A), heads(smtp, B)) == (["Alert: TEST 2024-06-25", *monthly], monthly)
    assert ["on 25 June" in text_of(each) for each in (smtp.inbox(A)[1], smtp.inbox(B)[0])] == [False, True]


def test_each_list_gets_its_own_length_and_a_person_on_two_gets_one_mail(desk, smtp, issue):
    desk.configure(to=[A], lists=[{"to": [A, B], "report": "brief"}])
    issue(FRI)
    attached = [part.get_filename() for each in (A, B) for mail in smtp.inbox(each) for part in mail.iter_attachments()]
    assert attached == ["TEST_2024-06-28.pdf", "TEST_2024-06-28_brief.pdf"]
