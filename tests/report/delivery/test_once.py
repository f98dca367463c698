"""Each recipient gets each close once."""

import errno
import json
import os
import subprocess
import sys

import pytest

from riskbrief.report.delivery import stored
from tests.support.desk import FRI, THU

pytestmark = pytest.mark.usefixtures("quick")
A, B, C = "a@example.com", "b@example.com", "c@example.com"


def counts(smtp):
    return [len(smtp.inbox(each)) for each in (A, B, C)]


@pytest.fixture
def desk(desk):
    desk.configure(to=[A, B, C])
    desk.publish()
    return desk


def test_a_second_run_sends_nothing_and_a_new_recipient_gets_the_close(desk, smtp):
    desk.configure(to=[A, B])
    first, second = desk.send(), desk.send()
    assert (first.exit_code, second.exit_code, counts(smtp), smtp.connections) == (0, 0, [1, 1, 0], 1)
    assert first.stdout.splitlines() == [f"TEST {FRI}: mailed to {each}" for each in (A, B)]
    assert (second.stdout, "nothing to send" in second.stderr) == ("", True)
    desk.configure(to=[A, B, C])
    desk.send()
    assert counts(smtp) == [1, 1, 1]


def test_case_names_and_duplicates_make_no_second_recipient(desk, smtp):
    desk.configure(to=["A@Example.com", A, f"Anne <{A}>"], alerts_only=[A])
    desk.send()
    desk.configure(to=[A])
    desk.send()
    assert [each.recipients for each in smtp.received] == [["A@Example.com"]]


@pytest.mark.parametrize("fault", ["451 Try later", "421 Closing", "drop_at_rcpt", "drop_and_lose", "too_big"])
def test_case_22_only_the_failed_recipient_is_retried(desk, smtp, fault):
    smtp.fail(B, fault, times=1)
    first = desk.send()
    assert (first.exit_code, counts(smtp)) == (1, [1, 0, 1])
    assert B in first.stderr
    assert (desk.send().exit_code, desk.send().exit_code, counts(smtp)) == (0, 0, [1, 1, 1])


def test_a_temporary_refusal_is_never_given_up_on(desk, smtp):
    smtp.fail(B, "451 Greylisted", times=5)
    assert [desk.send().exit_code for _ in range(6)] == [1, 1, 1, 1, 1, 0]


def test_case_24_a_permanent_refusal_is_named_on_every_run_but_tried_three_times(desk, smtp):
    smtp.fail(B, "550 No such user")
    for _ in range(5):
        run = desk.send()
        assert run.exit_code == 1
        assert f"{B}: it answered 550 No such user" in run.stderr
    assert (counts(smtp), smtp.asked_for.count(B), smtp.connections) == ([1, 0, 1], 3, 3)
    assert f"riskbrief send {FRI} --series TEST" in run.stderr
    smtp.recover()
    assert (desk.send(FRI, "--series", "TEST").exit_code, counts(smtp)) == (0, [1, 1, 1])


def test_a_mail_in_doubt_is_repeated_once_under_the_same_message_id(desk, smtp):
    smtp.fail(B, "drop_and_keep")
    runs = [desk.send() for _ in range(4)]
    assert counts(smtp) == [1, 2, 1]
    assert len({message["Message-ID"] for message in smtp.inbox(B)}) == 1
    assert smtp.inbox(A)[0]["Message-ID"] != smtp.inbox(B)[0]["Message-ID"]
    assert all(run.exit_code == 1 and f"did not confirm the mail to {B}" in run.stderr for run in runs)


def test_a_kill_in_mid_send_repeats_only_the_mail_in_flight(desk, smtp):
    desk.configure(to=[A])
    desk.send()
    desk.configure(to=[A, B, C])
    smtp.has_mail.clear()
    smtp.fail(B, "keep_and_hang", times=1)
    with desk.start("send") as process:
        arrived = smtp.has_mail.wait(60)
        process.kill()
    assert arrived
    assert (desk.send().exit_code, counts(smtp)) == (0, [1, 2, 1])
    assert len({message["Message-ID"] for message in smtp.inbox(B)}) == 1


def test_case_23_two_runs_at_once_and_a_third_later_send_one_mail(desk, smtp):
    processes = [desk.start("send"), desk.start("send")]
    outputs = [process.communicate(timeout=60) for process in processes]
    assert [process.returncode for process in processes] == [0, 0], outputs
    assert (desk.send().exit_code, counts(smtp)) == (0, [1, 1, 1])


def test_nothing_is_sent_that_could_not_be_recorded(desk, smtp, monkeypatch):
    write = stored.write

    def fill_up(path, record):
        if any(each.mailings for each in record.recipients.values()):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        write(path, record)

    with monkeypatch.context() as patch:
        patch.setattr(stored, "write", fill_up)
        run = desk.send()
    assert (run.exit_code, "No space left" in run.stderr, counts(smtp)) == (1, True, [0, 0, 0])
    assert (desk.send().exit_code, counts(smtp)) == (0, [1, 1, 1])


@pytest.mark.parametrize(
    ("content", "status", "words"),
    [
        (b"", 1, "is damaged"),
        (b"{}", 1, "is damaged"),
        (b'{"format": 1, "recipients": []}', 1, "is damaged"),
        (b'{"format": 2, "recipients": []}', 2, "upgrade riskbrief"),
    ],
)
def test_a_damaged_or_newer_record_is_refused_by_name(desk, smtp, content, status, words):
    path = desk.out / "_delivery" / "TEST" / f"{FRI}.json"
    path.parent.mkdir(parents=True)
    path.write_bytes(content)
    run = desk.send()
    assert (run.exit_code, str(path) in run.stderr, words in run.stderr) == (status, True, True)
    assert (smtp.received, path.read_bytes()) == ([], content)


def test_the_record_lies_outside_the_edition_and_old_ones_are_not_read(desk, smtp):
    folder = desk.out / "_delivery" / "TEST"
    folder.mkdir(parents=True)
    (folder / "2020-01-02.json").write_text("unreadable")
    (folder / f"{THU}.json").write_text('{"format": 1}')
    assert desk.send().exit_code == 0
    (mailing,) = json.loads((folder / f"{FRI}.json").read_text())["recipients"][A]["mailings"]
    assert (mailing["confirmed"], mailing["message_id"]) == (True, smtp.inbox(A)[0]["Message-ID"])
    assert not any(A.encode() in path.read_bytes() for path in (desk.out / "TEST").rglob("*") if path.is_file())


def test_a_run_with_nothing_to_send_loads_nothing_heavy(desk):
    desk.configure(to=[A], alerts_only=[B], operator=[C])
    desk.send()
    script = "import atexit, sys, riskbrief.report.cli as c; atexit.register(lambda: print(*sys.modules)); c.main()"
    run = subprocess.run(
        [sys.executable, "-c", script, "send", "--as-of", "2024-06-28", *desk.places],
        capture_output=True,
        text=True,
        check=True,
    )
    loaded = set(run.stdout.split())
    assert "riskbrief.report.delivery.dispatch" in loaded
    assert not loaded & {"numpy", "matplotlib", "jinja2", "smtplib", "filelock"}
