"""Revisions, and those who hear only of alerts."""

import pytest
from msgspec.structs import replace

from tests.support.desk import FRI, MON, STYLE, THU, TUE, WED
from tests.support.smtp_server import text_of

pytestmark = pytest.mark.usefixtures("quick")
A, B = "a@example.com", "b@example.com"


def issue(desk, *day, **edition):
    desk.publish(*day, **edition)
    return desk.send()


@pytest.mark.parametrize(
    ("revision", "words"),
    [
        ({"var": 0.0201}, "The 99% VaR: now 2.01%, was 2.00%."),
        ({"money": 20_001.0}, "The 99% VaR in money: now USD 20,001, was USD 20,000."),
        ({"limit": "breached"}, "The limit: now breached, was within."),
        ({"last_day": "exception"}, "The last day: now exception, was no exception."),
        ({"zone": "amber"}, "The backtest: now amber, was green."),
    ],
)
def test_a_changed_headline_is_mailed_once_as_a_correction(desk, smtp, revision, words):
    desk.configure(to=[A])
    issue(desk)
    issue(desk, **revision)
    desk.send()
    report, correction = smtp.inbox(A)
    assert (report["Subject"][:4], correction["Subject"][:16]) == ("TEST", "Correction: TEST")
    assert words in text_of(correction)
    assert words in text_of(correction, "html")
    assert correction["In-Reply-To"] == report["Message-ID"] != correction["Message-ID"]


def test_a_change_that_does_not_show_in_print_is_not_mailed(desk, smtp):
    desk.configure(to=[A])
    issue(desk)
    run = issue(desk, var=0.02004, money=20_000.4, style=replace(STYLE, title="Another title"))
    assert (run.exit_code, len(smtp.received)) == (0, 1)


def test_a_correction_is_judged_by_what_that_recipient_last_got(desk, smtp):
    desk.configure(to=[A, B])
    issue(desk)
    smtp.fail(B, "451 Later", times=1)
    issue(desk, var=0.03)
    issue(desk)
    assert [subject.split("VaR ")[1][:5] for subject in smtp.subjects(A)] == ["2.00%", "3.00%", "2.00%"]
    assert len({message["Message-ID"] for message in smtp.inbox(A)}) == 3
    assert len(smtp.inbox(B)) == 1


def test_somebody_who_never_had_the_close_gets_an_ordinary_mail(desk, smtp):
    desk.configure(to=[A])
    smtp.fail(A, "451 Later", times=1)
    issue(desk)
    issue(desk, var=0.03)
    (message,) = smtp.inbox(A)
    assert "Correction" not in message["Subject"] + text_of(message)


def test_a_mail_that_may_have_arrived_is_corrected_and_a_lost_correction_stays_one(desk, smtp):
    desk.configure(to=[A])
    smtp.fail(A, "drop_and_keep", times=1)
    issue(desk)
    smtp.fail(A, "drop_and_lose", times=1)
    issue(desk, var=0.03)
    desk.send()
    assert [subject[:4] for subject in smtp.subjects(A)] == ["TEST", "Corr"]
    assert "now 3.00%, was 2.00%" in text_of(smtp.inbox(A)[1])


def test_naming_an_older_revision_does_not_undo_a_newer_one(desk, smtp):
    desk.configure(to=[A])
    desk.publish()
    issue(desk, var=0.03)
    assert (desk.send(f"{FRI}.r1").exit_code, len(smtp.received)) == (0, 1)


def test_alerts_go_out_for_an_exception_a_zone_change_and_a_breach_only(desk, smtp):
    desk.configure(alerts_only=[A])
    issue(desk, MON, zone="amber")
    issue(desk, TUE, zone="amber", last_day="exception")
    issue(desk, WED, zone="amber", last_day="beyond a lower VaR")
    issue(desk, THU, zone="green")
    issue(desk, FRI, limit="breached")
    desk.send()
    assert [subject.split(";")[0] for subject in smtp.subjects(A)] == [
        f"Alert: TEST {TUE}: exception, backtest amber",
        f"Alert: TEST {THU}: backtest green",
        f"Alert: TEST {FRI}: limit breached",
    ]
    assert "has gone from amber to green" in text_of(smtp.inbox(A)[1])


def test_a_correction_can_raise_an_alert_and_withdraw_it(desk, smtp):
    desk.configure(alerts_only=[A])
    issue(desk)
    issue(desk, var=0.03)
    issue(desk, last_day="exception")
    issue(desk)
    assert [subject.split(":")[0] for subject in smtp.subjects(A)] == ["Alert", "Correction"]
    assert ["The alert is withdrawn" in text_of(message) for message in smtp.inbox(A)] == [False, True]


def test_what_happened_on_missed_days_is_told_with_the_next_close(desk, smtp):
    desk.configure(alerts_only=[A], to=[B])
    issue(desk, MON)
    desk.publish(THU, zone="amber", limit="breached", backfilled=True)
    issue(desk, FRI, zone="amber", exceptions=[TUE])
    (message,) = smtp.inbox(A)
    assert (
        "Alert. The breach of One-day 99% VaR ended on 28 June 2024, after 1 trading day from 27 June 2024. "
        "The loss went beyond the 99% VaR on 25 June 2024. "
        "The model’s backtest has gone from green to amber."
    ) in text_of(message)
    assert ["You have not yet been told of this. The loss went beyond" in text_of(each) for each in smtp.inbox(B)] == [
        False,
        True,
    ]


def test_an_alert_that_could_not_be_sent_is_not_lost_with_the_next_closes(desk, smtp):
    desk.configure(alerts_only=[A])
    desk.publish(MON)
    smtp.down = True
    assert [issue(desk, day, zone="red").exit_code for day in (TUE, WED)] == [1, 1]
    smtp.recover()
    issue(desk, THU, zone="red")
    issue(desk, FRI, zone="red")
    assert ["from green to red" in text_of(message) for message in smtp.inbox(A)] == [True]


def test_an_alert_that_a_revision_raised_is_not_lost_either(desk, smtp):
    desk.configure(alerts_only=[A])
    issue(desk, WED)
    issue(desk, THU)
    smtp.fail(A, "451 Later", times=1)
    issue(desk, THU, last_day="exception")
    issue(desk, FRI)
    assert ["99% VaR on 27 June" in text_of(message) for message in smtp.inbox(A)] == [True]


def test_somebody_moved_to_the_daily_list_gets_the_close_that_was_no_alert(desk, smtp):
    desk.configure(alerts_only=[A])
    issue(desk)
    assert smtp.connections == 0
    desk.configure(to=[A])
    desk.send()
    assert len(smtp.inbox(A)) == 1
