"""TLS, logins and servers that do not answer."""

import socket

import pytest

from riskbrief.report.secrets import PASSWORD
from tests.support.desk import Desk
from tests.support.smtp_server import SmtpServer

pytestmark = pytest.mark.usefixtures("quick")
A, B = "a@example.com", "b@example.com"
SECRET = "correct horse"


def send(folder, smtp, **mail):
    desk = Desk(folder, smtp)
    desk.configure(to=[A, B], **mail)
    desk.publish()
    return desk.send()


@pytest.mark.parametrize(
    ("security", "password", "user"), [("starttls", SECRET, None), ("tls", SECRET, "desk"), ("starttls", "pässe", None)]
)
def test_one_login_over_tls(tmp_path, monkeypatch, security, password, user):
    monkeypatch.setenv(PASSWORD, password)
    with SmtpServer(security, tmp_path, password=password) as smtp:
        assert send(tmp_path, smtp, **{"user": user} if user else {}).exit_code == 0
    assert smtp.logins == [(user or "risk@example.com", password)]
    assert [each.encrypted for each in smtp.received] == [True, True]


@pytest.mark.parametrize("security", ["starttls", "tls"])
@pytest.mark.parametrize("fault", ["unknown issuer", "another name"])
def test_case_25_a_bad_certificate_is_refused_before_the_password(tmp_path, monkeypatch, security, fault):
    monkeypatch.setenv(PASSWORD, SECRET)
    with SmtpServer(security, tmp_path, name="mail.test" if fault == "another name" else "127.0.0.1") as smtp:
        if fault == "unknown issuer":
            smtp.ca_file = None
        run = send(tmp_path, smtp)
    assert (run.exit_code, smtp.logins, smtp.received) == (1, [], [])
    assert "its certificate is not trusted" in run.stderr


@pytest.mark.parametrize(
    ("mail", "status", "words"),
    [
        ({"security": "starttls"}, 1, "STARTTLS extension not supported"),
        ({"security": "tls"}, 1, "TLS failed"),
        ({"user": "desk"}, 2, "never sent over a plain connection"),
        ({}, 0, "never sent over a plain connection"),
    ],
)
def test_a_password_never_crosses_a_plain_connection(tmp_path, smtp, monkeypatch, mail, status, words):
    monkeypatch.setenv(PASSWORD, SECRET)
    run = send(tmp_path, smtp, **mail)
    assert (run.exit_code, smtp.logins, len(smtp.received)) == (status, [], 0 if status else 2)
    assert words in run.stderr


def test_a_wrong_password_is_named_but_never_shown_even_if_the_server_repeats_it_as_it_was_sent(tmp_path, monkeypatch):
    monkeypatch.setenv(PASSWORD, SECRET)
    with SmtpServer("starttls", tmp_path, password="another") as smtp:
        run = send(tmp_path, smtp, operator=["ops@example.com"])
    assert (run.exit_code, smtp.connections) == (1, 1)
    assert f"refused the login (535 not [{PASSWORD}] or [{PASSWORD}])" in run.stderr
    assert not any(SECRET.encode() in path.read_bytes() for path in tmp_path.rglob("*.json"))


@pytest.mark.parametrize(
    ("mail", "words"),
    [({"user": "desk"}, f"{PASSWORD} is not in the environment"), ({"ca_file": "absent.pem"}, "absent.pem")],
)
def test_what_a_login_lacks_is_named(tmp_path, mail, words):
    with SmtpServer("starttls", tmp_path) as smtp:
        run = send(tmp_path, smtp, **mail)
    assert (run.exit_code, words in run.stderr, smtp.connections) == (2, True, 0)


@pytest.mark.parametrize(("listening", "words"), [(True, "timed out"), (False, "Connection refused")])
def test_case_24_a_silent_or_absent_server_ends_the_run(tmp_path, smtp, listening, words):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if listening:
            silent.listen()
        run = send(tmp_path, smtp, port=silent.getsockname()[1], timeout=0.2)
    assert (run.exit_code, words in run.stderr) == (1, True)


def test_a_reply_that_drips_ends_at_the_timeout(desk, smtp):
    desk.configure(to=[A], timeout=0.5)
    desk.publish()
    smtp.fail(A, "drip")
    run = desk.send()
    assert (run.exit_code, f"did not take the mail to {A}" in run.stderr, smtp.received) == (1, True, [])
