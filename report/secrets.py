"""The two secrets, and keeping them out of text that came from elsewhere, such as a server's reply."""

import os
from urllib.parse import quote_plus

FRED_KEY, PASSWORD = "FRED_API_KEY", "RISKBRIEF_SMTP_PASSWORD"


def without_secrets(text: str) -> str:
    for name in (FRED_KEY, PASSWORD):
        if secret := os.environ.get(name, "").strip():
            text = text.replace(secret, f"[{name}]").replace(quote_plus(os.fsencode(secret)), f"[{name}]")
    return text
