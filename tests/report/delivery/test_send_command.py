"""Which editions go where: the command's choices, many series, the dry run and the drop folder."""

import email
import shutil

import pytest

from tests.support.desk import FRI, THU

pytestmark = pytest.mark.usefixtures("quick")
A, B = "a@example.com", "b@example.com"


@pytest.mark.parametrize(
    ("mark", "status", "stamp"),
    [({"stale_days": 2}, 3, "STALE DATA"), ({"demo": True}, 0, "DEMO"), ({"backfilled": True}, 0, "BACKFILLED")],
)
def test_a_marked_edition_is_sent_only_by_name(desk, smtp, mark, status, stamp):
    desk.configure(to=[A], drop=".")
    desk.publish(THU)
    desk.publish(**mark)
    held = desk.send()
    assert (held.exit_code, smtp.received, [*desk.folder.glob("*.pdf")]) == (status, [], [])
    assert f"riskbrief send {FRI} --series TEST" in held.stderr
    assert (desk.send(FRI).exit_code, desk.send(desk.out / "TEST" / "latest").exit_code, desk.send().exit_code) == (
        0,
        0,
        0,
    )
    assert [subject.split(" TEST")[0] for subject in smtp.subjects(A)] == [f"[{stamp}]"]


@pytest.mark.parametrize("name", ["report.pdf", "results.json", "tables/01_prices.csv"])
def test_an_edition_that_fails_its_hashes_goes_nowhere_even_by_name(desk, smtp, name):
    desk.configure(to=[A], drop=".")
    (desk.publish().folder / name).write_text("altered")
    for run in (desk.send(), desk.send(FRI), desk.send("--dry-run")):
        assert (run.exit_code, f"{name} was altered" in run.stderr) == (1, True)
    assert (smtp.received, [*desk.folder.glob("TEST*")]) == ([], [])


@pytest.mark.parametrize("destination", [{"to": [A]}, {"drop": "."}])
def test_an_edition_without_a_pdf_is_refused(desk, smtp, destination):
    desk.configure(**destination)
    desk.publish(pdf=False)
    run = desk.send()
    assert (run.exit_code, "has no PDF" in run.stderr, smtp.received) == (2, True, [])


def test_a_copy_of_an_edition_under_any_name_is_the_same_close(desk, smtp):
    desk.configure(to=[A])
    copy = shutil.copytree(desk.publish().folder, desk.folder / "my.report")
    assert [desk.send(copy).exit_code, desk.send().exit_code, len(smtp.received)] == [0, 0, 1]
    desk.publish(var=0.03)
    assert (desk.send().exit_code, smtp.subjects(A)[1][:10]) == (0, "Correction")


def test_no_recipient_and_no_edition_are_named(desk):
    desk.configure()
    assert "nobody to send to" in desk.send().stderr
    desk.configure(to=[A])
    run = desk.send()
    assert (run.exit_code, "there is no edition" in run.stderr) == (2, True)


@pytest.mark.parametrize(
    ("mail", "words"),
    [
        ({"to": [f"{A}, {B}"]}, "is not one address"),
        ({"to": [f"{A}\r\nBcc: {B}"]}, "is not one address"),
        ({"to": [f"{A}, Bea <{B}>"]}, "is not one address"),
        ({"from": "risk"}, "is not one address"),
        ({"hots": "x"}, "did you mean host?"),
        ({"security": "ssl"}, "tls"),
    ],
)
def test_wrong_mail_settings_are_named(desk, mail, words):
    desk.configure(**mail)
    run = desk.send()
    assert (run.exit_code, words in run.stderr, len(run.stderr.splitlines())) == (2, True, 1)


def test_each_series_has_its_own_recipients_and_a_bad_one_stops_no_other(desk, smtp):
    entries = [{"id": "BAD"}, {"id": "ONE"}, {"id": "TWO", "mail": {"to": [B]}}, {"id": "QUIET", "mail": {"to": []}}]
    desk.configure({"series": entries}, to=[A])
    bad, *_ = [desk.publish(series=name) for name in ("BAD", "ONE", "TWO", "QUIET", "UNLISTED")]
    (bad.folder / "manifest.json").write_text("{")
    assert (desk.send("--series", "two").exit_code, len(smtp.received)) == (0, 1)
    run = desk.send()
    assert (run.exit_code, "BAD: the manifest" in run.stderr) == (1, True)
    assert [[subject[:3] for subject in smtp.subjects(each)] for each in (A, B)] == [["ONE"], ["TWO"]]


def test_where_the_settings_name_no_series_the_only_one_built_is_sent(desk, smtp):
    desk.configure({}, to=[A])
    desk.publish(series="dax")
    assert (desk.send().exit_code, smtp.subjects(A)[0][:3]) == (0, "dax")


def test_a_dry_run_writes_the_mails_and_records_nothing(desk, smtp):
    desk.configure(to=[A, "b/c@example.com"], operator=[B], drop=".")
    desk.publish()
    run = desk.send("--dry-run")
    written = sorted((desk.out / "_outbox").iterdir())
    assert (run.exit_code, run.stdout.splitlines(), len(written)) == (0, [*map(str, written)], 2)
    assert (smtp.connections, (desk.out / "_delivery").exists(), [*desk.folder.glob("*.pdf")]) == (0, False, [])
    desk.send()
    assert email.message_from_bytes(written[0].read_bytes())["Message-ID"] == smtp.inbox(A)[0]["Message-ID"]


def test_the_drop_folder_needs_no_server_and_gets_each_revision_once(desk):
    desk.config.write_text('data.series = "TEST"\nmail.drop = "share"')
    share = desk.folder / "share"
    edition = desk.publish()
    run = desk.send()
    assert (run.exit_code, "does not exist" in run.stderr, share.exists()) == (1, True, False)
    share.mkdir()
    assert desk.send().exit_code == 0
    assert (share / f"TEST_{FRI}.pdf").read_bytes() == edition.read("report.pdf")
    (share / f"TEST_{FRI}.pdf").unlink()  # collected by its reader
    desk.send()
    desk.publish(var=0.03)
    desk.send()
    assert {path.name for path in share.iterdir()} == {f"TEST_{FRI}{end}" for end in (".html", ".r2.html", ".r2.pdf")}


def test_somebody_elses_file_in_the_drop_folder_is_kept_and_the_mail_still_goes(desk, smtp):
    desk.configure(to=[A], drop=".")
    desk.publish()
    theirs = desk.folder / f"TEST_{FRI}.pdf"
    theirs.write_text("annotated")
    run = desk.send()
    assert (run.exit_code, str(theirs) in run.stderr) == (1, True)
    assert (theirs.read_text(), len(smtp.received)) == ("annotated", 1)
