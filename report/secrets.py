"""The secrets, and keeping them out of text that came from elsewhere, such as a server's reply."""

import os
from urllib.parse import quote_plus

FRED_KEY, PASSWORD, CLIENT_SECRET = "FRED_API_KEY", "RISKBRIEF_SMTP_PASSWORD", "RISKBRIEF_SMTP_CLIENT_SECRET"


def without_secrets(text: str) -> str:
    for name in (FRED_KEY, PASSWORD, CLIENT_SECRET):
        if secret := os.environ.get(name, "").strip():
            text = text.replace(secret, f"[{name}]").replace(quote_plus(os.fsencode(secret)), f"[{name}]")
    return text


def quoted_reply(text: str) -> str:
    """Return a server's reply as one short line that holds no secret."""
    return " ".join(without_secrets(text).split())[:300]
