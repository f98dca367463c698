"""Get an access token for a mail server with OAuth 2.0's client credentials grant (RFC 6749, section 4.4)."""

import os
import ssl
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import urlopen

import msgspec

from riskbrief.report.errors import RunError
from riskbrief.report.secrets import CLIENT_SECRET, quoted_reply

MOST_BYTES = 100_000


class _Reply(msgspec.Struct):
    access_token: str = ""
    error: str = ""
    error_description: str = ""


def access_token(url: str, client_id: str, scope: str, context: ssl.SSLContext, timeout: float) -> str:
    secret = os.fsencode(os.environ[CLIENT_SECRET].strip())
    form = {"grant_type": "client_credentials", "client_id": client_id, "client_secret": secret, "scope": scope}
    try:
        try:
            # urllib drops the form when it follows a redirect, so the secret goes to this address alone.
            response = urlopen(url, urlencode(form).encode(), timeout, context=context)
        except HTTPError as refusal:
            response = refusal
        with response:
            reply = msgspec.json.decode(response.read(MOST_BYTES), type=_Reply)
    except msgspec.DecodeError:
        raise RunError(f"{url} answered HTTP {response.status} without a token; check mail.token_url") from None
    except (OSError, HTTPException, ValueError) as error:
        raise RunError(f"{url} cannot be used: {quoted_reply(str(getattr(error, 'reason', error)))}") from None
    if not reply.access_token:
        said = quoted_reply(f"HTTP {response.status} {reply.error} {reply.error_description}")
        raise RunError(f"{url} gave no token ({said}); check mail.client_id, mail.scope and {CLIENT_SECRET}")
    return reply.access_token
