"""Keep secrets out of text that came from elsewhere, such as a server's reply."""

import os

from report.delivery.settings import PASSWORD

SECRETS = ("FRED_API_KEY", PASSWORD)


def without_secrets(text: str) -> str:
    for name in SECRETS:
        if secret := os.environ.get(name, "").strip():
            text = text.replace(secret, f"[{name}]")
    return text
