"""Hand messages to SMTP servers, and say exactly how far each one got."""

import logging
import os
import re
import smtplib
import socket
import ssl
import threading
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from riskbrief.analysis.errors import InputError
from riskbrief.report.config.mail import USUAL_PORTS, MailSettings
from riskbrief.report.delivery.oauth import access_token
from riskbrief.report.errors import RunError, describe
from riskbrief.report.secrets import CLIENT_SECRET, PASSWORD, quoted_reply

log = logging.getLogger(__name__)

# RFC 3463 and RFC 7505: the mailbox or its domain is unknown, malformed, moved, disabled or full.
_RECIPIENT_STATUSES = {"5.1.1", "5.1.2", "5.1.3", "5.1.4", "5.1.6", "5.1.10", "5.2.1", "5.2.2"}
_SENDER_WORDS = re.compile(r"sender|sending|auth|log ?in|relay|quota|limit|too many|blocked|spam", re.IGNORECASE)


class UndeliveredError(RunError):
    """One message failed, and the next may not."""

    def __init__(self, reason: str, *, permanent: bool = False, in_doubt: bool = False) -> None:
        super().__init__(reason)
        self.permanent = permanent  # the server said that this recipient's address takes no mail
        self.in_doubt = in_doubt  # the server may have the whole message, though it did not say so


@dataclass(frozen=True)
class _Server:
    host: str
    port: int
    security: str
    user: str | None
    ca_file: str | None
    timeout: float
    oauth: tuple[str, str, str] | None  # the token's address, the client's id and the scope

    def __str__(self) -> str:
        return f"the mail server {self.host}:{self.port}"


class _Client(smtplib.SMTP):
    def getreply(self) -> tuple[int, bytes]:
        """The socket's timeout starts again with each byte, so a reply that drips needs a deadline of its own."""
        late = threading.Event()
        deadline = threading.Timer(self.timeout, self._hang_up, [late])
        deadline.start()
        try:
            return super().getreply()
        finally:
            deadline.cancel()
            if late.is_set():  # what has come by then is only a part of a reply
                self.close()
                raise TimeoutError(f"it timed out after {self.timeout:g} s")

    def _hang_up(self, late: threading.Event) -> None:
        late.set()
        with suppress(OSError):
            if connection := self.sock:
                socket.socket.shutdown(connection, socket.SHUT_RDWR)


class _TlsClient(_Client, smtplib.SMTP_SSL):
    pass


def _server_of(mail: MailSettings) -> _Server:
    if mail.host is None:
        raise InputError("mail.host is missing: name the SMTP server in the settings")
    oauth = (mail.token_url, mail.client_id, mail.scope) if mail.token_url and mail.client_id else None
    setting, secret = ("token_url", CLIENT_SECRET) if oauth else ("user", PASSWORD)
    has_secret = bool(os.environ.get(secret))
    if (oauth or mail.user) and not has_secret:
        raise InputError(f"mail.{setting} is set, but {secret} is not in the environment")
    user = (mail.user or mail.author.address) if has_secret else None
    port = mail.port or USUAL_PORTS[mail.security]
    return _Server(mail.host, port, mail.security, user, mail.ca_file, mail.timeout, oauth)


def _tls_context(server: _Server) -> ssl.SSLContext:
    """Return a context that verifies certificates, which smtplib's default does not."""
    try:
        return ssl.create_default_context(cafile=server.ca_file)
    except OSError as error:
        raise InputError(f"mail.ca_file {server.ca_file} holds no readable certificate: {describe(error)}") from None


def _reason(error: Exception) -> str:
    match error:
        case ssl.SSLCertVerificationError():
            return f"its certificate is not trusted ({error.verify_message}); for a private one, set mail.ca_file"
        case ssl.SSLError():
            return f"TLS failed ({error.reason}); check mail.port and mail.security"
        case smtplib.SMTPResponseException(smtp_error=bytes(reply)):
            said = f"{error.smtp_code} {quoted_reply(reply.decode(errors='replace'))}"
            login = isinstance(error, smtplib.SMTPAuthenticationError)
            return f"it refused the login ({said})" if login else f"it answered {said}"
    return describe(error).rstrip(".")


def _log_in(client: smtplib.SMTP, user: str) -> None:
    password = os.environ[PASSWORD]
    plain, alone = (b64encode(os.fsencode(text)) for text in (f"\0{user}\0{password}", password))
    try:
        if (user + password).isascii():
            client.login(user, password)
        else:  # smtplib encodes credentials as ASCII, and its error would quote a part of the password
            client.ehlo_or_helo_if_needed()
            _expect(client.docmd("AUTH PLAIN", plain.decode()))
    except smtplib.SMTPResponseException as error:
        # A server may quote the line that it refused, in which the password is merely encoded.
        said, mark = os.fsencode(error.smtp_error), f"[{PASSWORD}]".encode()
        raise smtplib.SMTPAuthenticationError(error.smtp_code, said.replace(plain, mark).replace(alone, mark)) from None


def _log_in_with_token(client: smtplib.SMTP, user: str, token: str) -> None:
    encoded = b64encode(f"user={user}\1auth=Bearer {token}\1\1".encode())
    client.ehlo_or_helo_if_needed()
    code, said = client.docmd("AUTH XOAUTH2")  # a token is too long to go on the command's own line
    if code == 334:
        code, said = client.docmd(encoded.decode())
    if code == 334:  # the details of a refusal, which an empty line acknowledges
        code, said = client.docmd("")
    if code != 235:
        raise smtplib.SMTPAuthenticationError(
            code, said.replace(encoded, b"[token]").replace(token.encode(), b"[token]")
        )


def _connect(server: _Server, own_name: str) -> smtplib.SMTP:
    context = _tls_context(server)
    token = server.oauth and access_token(*server.oauth, context, server.timeout)
    client: smtplib.SMTP | None = None
    try:
        if server.security == "tls":
            client = _TlsClient(server.host, server.port, own_name, timeout=server.timeout, context=context)
        else:
            client = _Client(server.host, server.port, own_name, timeout=server.timeout)
        if server.security == "starttls":
            client.starttls(context=context)
        if server.user and isinstance(client.sock, ssl.SSLSocket):
            if token:
                _log_in_with_token(client, server.user, token)
            else:
                _log_in(client, server.user)
        elif server.user:
            log.warning("%s is not used: a password is never sent over a plain connection", PASSWORD)
        client.ehlo_or_helo_if_needed()
    except (OSError, UnicodeError) as error:  # smtplib's and ssl's errors too
        if client:
            client.close()
        check = "that the application may send as this user" if token else f"mail.user and {PASSWORD}"
        advice = f"; check {check}" if isinstance(error, smtplib.SMTPAuthenticationError) else ""
        raise RunError(f"{server} cannot be used: {_reason(error)}{advice}") from None
    return client


def _expect(reply: tuple[int, bytes]) -> None:
    if not 200 <= reply[0] < 300:
        raise smtplib.SMTPResponseException(*reply)


class SmtpClient:
    """Sends the mail of one run. It reuses each connection, and does not try a server again after it has failed."""

    def __init__(self) -> None:
        self._open: dict[_Server, smtplib.SMTP] = {}
        self._failed: dict[_Server, RunError] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for client in self._open.values():
            with suppress(OSError):
                client.quit()
            client.close()

    def _connection(self, mail: MailSettings) -> smtplib.SMTP:
        server = _server_of(mail)
        if client := self._open.pop(server, None):
            with suppress(OSError):
                _expect(client.rset())
                return self._open.setdefault(server, client)
            client.close()
        if server not in self._failed:
            try:
                return self._open.setdefault(server, _connect(server, mail.author.domain))
            except RunError as error:
                self._failed[server] = error
        raise self._failed[server]

    def offer(self, mail: MailSettings, to: str) -> smtplib.SMTP:
        """Have the server accept the sender and the recipient. No message is sent."""
        client, permanent = self._connection(mail), False
        try:
            _expect(client.mail(f"<{mail.author.address}>"))
            code, said = client.rcpt(f"<{to}>")
            permanent = _is_about_recipient(code, said.decode(errors="replace").replace(to, ""))
            _expect((code, said))
        except OSError as error:
            problem = f"the server did not take the mail to {to}: {_reason(error)}"
            raise UndeliveredError(problem, permanent=permanent) from None
        return client

    def post(self, mail: MailSettings, to: str, message: bytes, before_data: Callable[[], None] | None = None) -> None:
        """`before_data` is called at the last moment at which the message has surely not been delivered."""
        client = self.offer(mail, to)
        if before_data:
            before_data()
        try:
            _expect(client.data(message))
        except OSError as error:
            in_doubt = not isinstance(error, smtplib.SMTPResponseException) or error.smtp_code < 400
            problem = f"the server did not {'confirm' if in_doubt else 'take'} the mail to {to}"
            raise UndeliveredError(f"{problem}: {_reason(error)}", in_doubt=in_doubt) from None


def _is_about_recipient(code: int, said: str) -> bool:
    """Whether a reply to RCPT refuses that address for good. Many servers wait until RCPT to refuse the sender."""
    if status := re.match(r"5\.\d+\.\d+", said):
        return status[0] in _RECIPIENT_STATUSES and "sender" not in said.lower()
    return code in (550, 551, 553) and not _SENDER_WORDS.search(said)
