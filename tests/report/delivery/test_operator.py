"""The operator hears of trouble once, and of its end; stakeholders never."""

import errno
import os

import pytest

from riskbrief.report.delivery import stored
from tests.support.desk import FRI, MON, THU
from tests.support.fred_server import KEY, FredServer
from tests.support.smtp_server import text_of

pytestmark = pytest.mark.usefixtures("quick")
A, B, OPS = "a@example.com", "b@example.com", "ops@example.com"
FAILING, RECOVERED = "riskbrief needs attention: TEST", "riskbrief recovered: TEST"


@pytest.fixture
def fred():
    with FredServer(keyed=True) as server:
        yield server


@pytest.fixture
def desk(desk):
    desk.configure(to=[A, B], operator=[OPS])
    return desk


def test_case_3_a_403_mails_no_report_and_tells_the_operator_once(desk, smtp):
    with FredServer() as fred:
        fred.fail(403)
        builds = [desk.run("build"), desk.send(), desk.run("daily")]
    assert [run.exit_code for run in builds] == [1, 2, 1]
    assert [each.recipients for each in smtp.received] == [[OPS]]
    assert all(words in text_of(smtp.inbox(OPS)[0]) for words in ("HTTP 403", "FRED_API_KEY", "--prices"))


@pytest.mark.parametrize("fault", [403, "echo_key", "hang", "closed port", "a fault of our own"])
def test_case_6_the_key_is_in_no_mail_or_record(desk, smtp, fred, fault, monkeypatch):
    desk.configure({"fred": {"deadline": 0.3}}, operator=[OPS])
    if fault == "closed port":
        fred.close_port()
    elif fault == "a fault of our own":
        monkeypatch.setattr("riskbrief.report.sources.fred.Fred.fetch", lambda *_: {}[f"?api_key={KEY}"])
    else:
        fred.fail(fault)
    assert desk.run("build").exit_code == 1
    (message,) = smtp.inbox(OPS)
    assert KEY not in text_of(message) + message["Subject"] + (desk.out / "_delivery" / "operator.json").read_text()


def test_an_outage_of_many_series_is_one_mail_for_each_operator(desk, smtp, fred):
    entries = [{"id": name, "mail": {"to": [f"{name}@example.com"]}} for name in "ABCD"]
    desk.configure({"series": [*entries, {"id": "E", "mail": {"operator": [B]}}]}, operator=[OPS])
    fred.fail(503)
    desk.run("build")
    assert (smtp.subjects(OPS), smtp.subjects(B)) == (
        ["riskbrief needs attention: 4 series"],
        ["riskbrief needs attention: E"],
    )
    assert all(f"Building {name}, since" in text_of(smtp.inbox(OPS)[0]) for name in "ABCD")


def test_work_at_a_terminal_tells_nobody(desk, smtp, fred):
    desk.publish()
    assert desk.run("build", "--series", "MISTYPED").exit_code == 2
    assert desk.run("build", "--demo", "--as-of", "1900-01-01").exit_code == 2
    fred.fail(403)
    assert desk.run("backfill", "--from", MON, "--to", THU).exit_code == 1
    assert desk.run("build", "--as-of", THU).exit_code == 1
    assert smtp.received == []


def test_a_good_send_does_not_end_the_trouble_of_a_build(desk, smtp, fred):
    desk.publish()
    fred.fail(503)
    for _ in range(2):
        assert (desk.run("build").exit_code, desk.send().exit_code) == (1, 0)
    assert (smtp.subjects(OPS), len(smtp.inbox(A))) == ([FAILING], 1)


def test_an_alert_that_could_not_be_sent_is_sent_by_the_next_command(desk, smtp, fred):
    fred.fail(503)
    smtp.down = True
    assert "the operator was not told" in desk.run("build").stderr
    smtp.recover()
    desk.send()
    assert smtp.subjects(OPS) == [FAILING]


def test_an_outage_of_the_mail_server_is_told_when_it_is_over(desk, smtp):
    desk.publish()
    smtp.down = True
    assert (desk.send().exit_code, smtp.connections) == (1, 1)
    smtp.recover()
    assert (desk.send().exit_code, desk.send().exit_code, smtp.subjects(OPS)) == (0, 0, [RECOVERED])
    assert "421 Service not available" in text_of(smtp.inbox(OPS)[0])


def test_a_refused_recipient_is_told_once_over_many_closes_and_hides_no_other_trouble(desk, smtp):
    smtp.fail(B, "550 No such user")
    desk.publish(THU)
    desk.send()
    pdf = desk.publish(FRI).folder / "report.pdf"
    desk.send()
    assert smtp.subjects(OPS) == [FAILING]
    content = pdf.read_bytes()
    pdf.unlink()
    desk.send()
    pdf.write_bytes(content)
    desk.send()
    desk.configure(to=[A], operator=[OPS])
    desk.send()
    assert smtp.subjects(OPS) == [FAILING, FAILING, RECOVERED, RECOVERED]
    assert [B in text_of(message) for message in smtp.inbox(OPS)] == [True, False, False, True]


def test_a_slip_in_the_settings_is_told_and_so_is_its_repair(desk, smtp):
    desk.publish()
    desk.configure({"study": {"cost_ration": 5}}, to=[A], operator=[OPS])
    assert (desk.run("daily").exit_code, desk.send().exit_code) == (2, 2)
    desk.configure(to=[A], operator=[OPS])
    desk.send()
    assert smtp.subjects(OPS) == ["riskbrief needs attention: the settings", "riskbrief recovered: the settings"]
    assert "did you mean cost_ratio?" in text_of(smtp.inbox(OPS)[0])


def test_a_full_output_disk_is_told_once(desk, smtp, monkeypatch):
    desk.publish()
    replace_file = stored.replace_file

    def full(path, content):
        if path.is_relative_to(desk.out):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(path))
        replace_file(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(stored, "replace_file", full)
        assert [desk.send().exit_code for _ in range(3)] == [1, 1, 1]
    assert [desk.send().exit_code for _ in range(2)] == [0, 0]
    assert (smtp.subjects(OPS), len(smtp.inbox(A))) == ([FAILING, RECOVERED], 1)
    assert "No space left" in text_of(smtp.inbox(OPS)[0])


def test_a_damaged_book_of_alerts_is_named_and_does_not_stop_the_report(desk, smtp):
    desk.publish()
    book = desk.out / "_delivery" / "operator.json"
    book.parent.mkdir()
    book.write_text("[")
    run = desk.send()
    assert (run.exit_code, str(book) in run.stderr, len(smtp.inbox(A)), book.read_text()) == (1, True, 1, "[")
