"""A real SMTP server (aiosmtpd) on the loopback address, with TLS, logins and faults.

with SmtpServer("starttls", folder) as smtp:    # smtp.settings is the [mail] table that reaches it
    smtp.fail("b@example.com", "451 later")     # a reply to RCPT, or one of FAULTS
    smtp.inbox("b@example.com")                 # parsed messages
"""

import asyncio
import email
import email.policy
import json
import re
import ssl
import threading
from base64 import b64encode
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl

import trustme
from aiosmtpd.smtp import SMTP, AuthResult

FAULTS = (
    "drop_at_rcpt",
    "drop_and_lose",  # the connection closes after the message data, which is lost
    "drop_and_keep",  # the same, but the message is delivered
    "keep_and_hang",
    "too_big",  # 552 after the message data
    "drip",  # the reply to RCPT never ends
)


@dataclass
class Received:
    sender: str
    recipients: list
    raw: bytes
    encrypted: bool


class SmtpServer:
    def __init__(self, security="none", folder=None, *, password=None, token=None, name="127.0.0.1"):
        """`name` is the one in the certificate. With a `password` or `token`, mail is taken only after a login."""
        self.security, self.password, self.token = security, password, token
        self.refusals = {}  # a reply to every MAIL, RCPT or DATA, by that command
        self.received, self.logins, self.asked_for, self.connections = [], [], [], 0
        self.down = False
        self.has_mail = threading.Event()
        self._faults, self._context, self.ca_file = {}, None, None
        if security != "none":
            authority, self._context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            authority.issue_cert(name).configure_cert(self._context)
            self.ca_file = str(folder / "ca.pem")
            authority.cert_pem.write_to_path(self.ca_file)

    @property
    def settings(self):
        trust = {"ca_file": self.ca_file} if self.ca_file else {}
        return {"from": "risk@example.com", "host": "127.0.0.1", "port": self.port, "security": self.security, **trust}

    @contextmanager
    def token_endpoint(self, secret, token):
        """Serve `token` for `secret`, under this server's certificate. Yields the address and the forms received."""
        forms = []

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                forms.append(dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode())))
                given = forms[-1]["client_secret"]
                refusal = {"error": "invalid_client", "error_description": f"not {given}"}
                if self.path != "/token":
                    return self.send_error(404)
                self.send_response(200 if given == secret else 401)
                self.end_headers()
                return self.wfile.write(json.dumps({"access_token": token} if given == secret else refusal).encode())

            def log_message(self, *_):
                pass

        with HTTPServer(("127.0.0.1", 0), Handler) as server:
            server.socket = self._context.wrap_socket(server.socket, server_side=True)
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            try:
                yield f"https://127.0.0.1:{server.server_port}/token", forms
            finally:
                server.shutdown()

    def fail(self, address, fault, *, times=10**9):
        assert fault in FAULTS or fault[:3].isdigit()
        self._faults[address] = [fault, times]

    def recover(self):
        self._faults.clear()
        self.down = False

    def inbox(self, address):
        mine = [each.raw for each in self.received if address in each.recipients]
        return [email.message_from_bytes(raw, policy=email.policy.default) for raw in mine]

    def subjects(self, address):
        return [str(message["Subject"]) for message in self.inbox(address)]

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        tls = self._context if self.security == "tls" else None
        self._server = self._loop.run_until_complete(self._loop.create_server(self._session, "127.0.0.1", 0, ssl=tls))
        self.port = self._server.sockets[0].getsockname()[1]
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_):
        async def stop():
            self._server.close()
            sessions = asyncio.all_tasks() - {asyncio.current_task()}
            for task in sessions:
                task.cancel()
            await asyncio.gather(*sessions, return_exceptions=True)

        asyncio.run_coroutine_threadsafe(stop(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _session(self):
        self.connections += 1
        if self.down:
            return _Unavailable()
        return SMTP(
            self,
            hostname="mail.test",
            tls_context=self._context if self.security == "starttls" else None,
            authenticator=self._authenticate,
            auth_require_tls=False,  # so that a client that leaks its password is seen to
            loop=self._loop,
        )

    def _authenticate(self, server, session, envelope, mechanism, given):
        self.logins.append((given.login.decode(), given.password.decode()))
        right = given.password.decode() == self.password
        sent = b"\0%b\0%b" % given if mechanism == "PLAIN" else given.password
        echo = f"535 not {self.logins[-1][1]} or {b64encode(sent).decode()}"
        return AuthResult(success=right, handled=False, message=None if right else echo)

    def _fault(self, address, *, in_data):
        fault, times = self._faults.get(address, ("", 0))
        if not times or in_data != (fault in FAULTS[1:5]):
            return None
        self._faults[address][1] -= 1
        return fault

    async def auth_XOAUTH2(self, server, _):
        sent = await server.challenge_auth("")
        user, token = re.fullmatch("user=(.*)\1auth=Bearer (.*)\1\1", sent.decode()).groups()
        self.logins.append((user, token))
        if token == self.token:
            return AuthResult(success=True)
        await server.challenge_auth('{"status": "401"}')
        return AuthResult(success=False, handled=False, message=f"535 not {token} or {b64encode(sent).decode()}")

    async def handle_MAIL(self, server, session, envelope, address, options):
        if "MAIL" not in self.refusals:
            envelope.mail_from = address
        return self.refusals.get("MAIL", "250 OK")

    async def handle_RCPT(self, server, session, envelope, address, options):
        self.asked_for.append(address)
        if (self.password or self.token) and not session.authenticated:
            return "530 Authentication required"
        if "RCPT" in self.refusals:
            return self.refusals["RCPT"]
        fault = self._fault(address, in_data=False)
        if fault == "drop_at_rcpt":
            server.transport.abort()
        while fault == "drip":
            server.transport.write(b"2")
            await asyncio.sleep(0.05)
        if fault is None:
            envelope.rcpt_tos.append(address)
        return fault or "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if "DATA" in self.refusals:
            return self.refusals["DATA"]
        fault = self._fault(envelope.rcpt_tos[0], in_data=True)
        if fault in (None, "drop_and_keep", "keep_and_hang"):
            encrypted = server.transport.get_extra_info("ssl_object") is not None
            self.received.append(Received(envelope.mail_from, envelope.rcpt_tos, envelope.original_content, encrypted))
            self.has_mail.set()
        if fault == "keep_and_hang":
            await asyncio.Event().wait()
        if fault in ("drop_and_keep", "drop_and_lose"):
            server.transport.abort()
        return "552 Message too big" if fault == "too_big" else "250 OK"


class _Unavailable(asyncio.Protocol):
    def connection_made(self, transport):
        transport.write(b"421 Service not available\r\n")
        transport.close()


def text_of(message, kind="plain"):
    """A body on one line, with ordinary spaces."""
    return " ".join(message.get_body((kind,)).get_content().split())
