"""OAuth logins, and refusals that are about the sender rather than a recipient."""

import pytest

from riskbrief.report.secrets import CLIENT_SECRET, PASSWORD
from tests.support.desk import Desk
from tests.support.smtp_server import SmtpServer

pytestmark = pytest.mark.usefixtures("quick")
A, B = "a@example.com", "b@example.com"
SECRET, TOKEN = "s3cret~+/ value", "eyJ0.token.sig"


@pytest.fixture
def oauth(tmp_path, monkeypatch):
    monkeypatch.setenv(CLIENT_SECRET, SECRET)
    with SmtpServer("starttls", tmp_path, token=TOKEN) as smtp, smtp.token_endpoint(SECRET, TOKEN) as (url, forms):
        desk = Desk(tmp_path, smtp)
        desk.forms, desk.login = forms, {"to": [A, B], "token_url": url, "client_id": "app"}
        desk.configure(**desk.login)
        desk.publish()
        yield desk


def shows(desk, run, text):
    return text in run.output or any(text.encode() in path.read_bytes() for path in desk.out.rglob("*.json"))


def test_one_token_and_one_login_send_every_mail_and_no_password_is_used(oauth, monkeypatch):
    monkeypatch.setenv(PASSWORD, "unused")
    assert oauth.send().exit_code == 0
    scope = "https://outlook.office365.com/.default"
    assert oauth.forms == [
        {"grant_type": "client_credentials", "client_id": "app", "client_secret": SECRET, "scope": scope}
    ]
    assert oauth.smtp.logins == [("risk@example.com", TOKEN)]
    assert [each.encrypted for each in oauth.smtp.received] == [True, True]


def test_a_wrong_secret_is_named_but_never_shown_and_mail_goes_once_it_is_mended(oauth, monkeypatch):
    monkeypatch.setenv(CLIENT_SECRET, "an expired one")
    for _ in range(4):
        run = oauth.send()
    assert (run.exit_code, len(oauth.forms), shows(oauth, run, "an expired one")) == (1, 4, False)
    assert f"HTTP 401 invalid_client not [{CLIENT_SECRET}]" in run.stderr
    monkeypatch.setenv(CLIENT_SECRET, SECRET)
    assert (oauth.send().exit_code, len(oauth.smtp.received)) == (0, 2)


def test_a_refused_token_is_never_shown(oauth):
    oauth.smtp.token = "another"
    run = oauth.send()
    assert (run.exit_code, shows(oauth, run, TOKEN)) == (1, False)
    assert "refused the login (535 not [token] or [token])" in run.stderr


def test_the_secret_goes_to_no_endpoint_with_an_unknown_certificate(oauth):
    oauth.smtp.ca_file = None
    oauth.configure(**oauth.login)
    run = oauth.send()
    assert (run.exit_code, oauth.forms, "CERTIFICATE_VERIFY_FAILED" in run.stderr) == (1, [], True)


def test_what_an_oauth_login_lacks_is_named(oauth, monkeypatch):
    url = oauth.login["token_url"]
    for change, status, words in [
        ({"token_url": url.replace("https", "http")}, 2, "must start with https://"),
        ({"client_id": ""}, 2, "needs both token_url and client_id"),
        ({"security": "none"}, 2, "never sent over a plain connection"),
        ({"token_url": url + "s"}, 1, "HTTP 404 without a token"),
    ]:
        oauth.configure(**oauth.login | change)
        run = oauth.send()
        assert (run.exit_code, words in run.stderr) == (status, True), run.stderr
    monkeypatch.delenv(CLIENT_SECRET)
    assert f"{CLIENT_SECRET} is not in the environment" in oauth.send().stderr
    assert oauth.smtp.connections == 0


@pytest.mark.parametrize(
    ("command", "reply", "counts"),
    [
        ("MAIL", "530 5.7.0 Authentication required", False),
        ("MAIL", "550 No such user", False),
        ("RCPT", "530 Authentication required", False),
        ("RCPT", "550 5.4.5 Daily user sending quota exceeded", False),
        ("RCPT", "550 Daily quota exceeded", False),
        ("RCPT", "550 relay not permitted", False),
        ("RCPT", "550 5.1.1 Sender address rejected: User unknown", False),
        ("RCPT", "554 5.7.1 Recipient address rejected: Access denied", False),
        ("DATA", "554 5.2.0 SubmissionQuotaExceededException", False),
        ("DATA", "550 5.7.60 Client does not have permissions to send as this sender", False),
        ("RCPT", "550 No such user", True),
        ("RCPT", "550 5.1.1 User unknown in relay recipient table", True),
        ("RCPT", "552 5.2.2 Mailbox over quota", True),
    ],
)
def test_only_a_refusal_of_the_address_counts_against_a_recipient(desk, smtp, command, reply, counts):
    desk.configure(to=[A])
    desk.publish()
    smtp.refusals[command] = reply
    assert [desk.send().exit_code for _ in range(3)] == [1, 1, 1]
    smtp.refusals.clear()
    assert (desk.send().exit_code, len(smtp.inbox(A))) == ((1, 0) if counts else (0, 1))


def test_mail_goes_out_once_the_missing_password_is_set(tmp_path, monkeypatch):
    with SmtpServer("starttls", tmp_path, password="right") as smtp:
        desk = Desk(tmp_path, smtp)
        desk.configure(to=[A, B])
        desk.publish()
        assert all("530" in desk.send().stderr for _ in range(4))
        monkeypatch.setenv(PASSWORD, "right")
        assert (desk.send().exit_code, len(smtp.received)) == (0, 2)
