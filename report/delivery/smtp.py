"""Hand messages to SMTP servers, and say exactly how far each one got."""

import logging
import os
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
from riskbrief.report.delivery.settings import USUAL_PORTS, MailSettings
from riskbrief.report.errors import RunError, describe
from riskbrief.report.secrets import PASSWORD, without_secrets

log = logging.getLogger(__name__)


class UndeliveredError(RunError):
    """One message failed, and the next may not."""

    def __init__(self, reason: str, *, permanent: bool = False, in_doubt: bool = False) -> None:
        super().__init__(reason)
        self.permanent = permanent  # the server said not to try again
        self.in_doubt = in_doubt  # the server may have the whole message, though it did not say so


@dataclass(frozen=True)
class _Server:
    host: str
    port: int
    security: str
    user: str | None
    ca_file: str | None
    timeout: float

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
    has_password = bool(os.environ.get(PASSWORD))
    if mail.user and not has_password:
        raise InputError(f"mail.user is set, but {PASSWORD} is not in the environment")
    user = (mail.user or mail.author.address) if has_password else None
    return _Server(mail.host, mail.port or USUAL_PORTS[mail.security], mail.security, user, mail.ca_file, mail.timeout)


def _verifying(server: _Server) -> ssl.SSLContext:
    """smtplib's own default accepts any certificate."""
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
            said = f"{error.smtp_code} {' '.join(without_secrets(reply.decode(errors='replace')).split())[:300]}"
            login = isinstance(error, smtplib.SMTPAuthenticationError)
            return f"it refused the login ({said}); check mail.user and {PASSWORD}" if login else f"it answered {said}"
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


def _connect(server: _Server, own_name: str) -> smtplib.SMTP:
    context = _verifying(server)
    client: smtplib.SMTP | None = None
    try:
        if server.security == "tls":
            client = _TlsClient(server.host, server.port, own_name, timeout=server.timeout, context=context)
        else:
            client = _Client(server.host, server.port, own_name, timeout=server.timeout)
        if server.security == "starttls":
            client.starttls(context=context)
        if server.user and isinstance(client.sock, ssl.SSLSocket):
            _log_in(client, server.user)
        elif server.user:
            log.warning("%s is not used: a password is never sent over a plain connection", PASSWORD)
        client.ehlo_or_helo_if_needed()
    except (OSError, UnicodeError) as error:  # smtplib's and ssl's errors too
        if client:
            client.close()
        raise RunError(f"{server} cannot be used: {_reason(error)}") from None
    return client


def _expect(reply: tuple[int, bytes]) -> None:
    if not 200 <= reply[0] < 300:
        raise smtplib.SMTPResponseException(*reply)


class SmtpClient:
    """Make one for a run. It keeps each connection, and remembers a dead server, which then costs one timeout."""

    def __init__(self) -> None:
        self._open: dict[_Server, smtplib.SMTP] = {}
        self._dead: dict[_Server, RunError] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for client in self._open.values():
            with suppress(OSError):
                client.quit()
            client.close()

    def _ready(self, mail: MailSettings) -> smtplib.SMTP:
        server = _server_of(mail)
        if client := self._open.pop(server, None):
            with suppress(OSError):
                _expect(client.rset())
                return self._open.setdefault(server, client)
            client.close()
        if server not in self._dead:
            try:
                return self._open.setdefault(server, _connect(server, mail.author.domain))
            except RunError as error:
                self._dead[server] = error
        raise self._dead[server]

    def post(self, mail: MailSettings, to: str, message: bytes, before_data: Callable[[], None] | None = None) -> None:
        """`before_data` is called at the last moment at which the message has surely not been delivered."""
        client = self._ready(mail)
        try:
            _expect(client.mail(f"<{mail.author.address}>"))
            _expect(client.rcpt(f"<{to}>"))
        except OSError as error:
            raise _undelivered(to, error, in_data=False) from None
        if before_data:
            before_data()
        try:
            _expect(client.data(message))
        except OSError as error:
            raise _undelivered(to, error, in_data=True) from None


def _undelivered(to: str, error: OSError, *, in_data: bool) -> UndeliveredError:
    code = error.smtp_code if isinstance(error, smtplib.SMTPResponseException) else 0
    if in_data and code < 400:
        return UndeliveredError(f"the server did not confirm the mail to {to}: {_reason(error)}", in_doubt=True)
    return UndeliveredError(f"the server did not take the mail to {to}: {_reason(error)}", permanent=code >= 500)
