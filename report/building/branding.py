"""Read the user's logo and templates, which are stored with each edition."""

from pathlib import Path

from riskbrief.analysis.errors import InputError
from riskbrief.report.errors import suggestion
from riskbrief.report.folders import TEMPLATES

MOST_BYTES = 500_000  # each; the HTML and the PDF must stay small enough to mail
_SIGNATURES = {".png": b"\x89PNG", ".jpg": b"\xff\xd8\xff", ".jpeg": b"\xff\xd8\xff", ".svg": b"<svg"}


def _read(path: Path, what: str) -> bytes:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"the {what} {path} is larger than the limit of {MOST_BYTES:,} bytes")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"the {what} {path} cannot be read: {error.strerror}") from None


def read_logo(location: str | None) -> tuple[str, bytes] | None:
    if location is None:
        return None
    suffix, content = Path(location).suffix.lower(), _read(Path(location), "logo")
    if suffix not in _SIGNATURES or _SIGNATURES[suffix] not in content[:4096]:
        raise InputError(f"the logo {location} is not the PNG, JPEG or SVG file that its name must say")
    return suffix, content


def read_overrides(location: str | None) -> dict[str, str]:
    if location is None:
        return {}
    if not Path(location).is_dir():
        raise InputError(f"the templates folder {location} does not exist")
    known, overrides = sorted(path.name for path in TEMPLATES.glob("*.md.j2")), {}
    for path in sorted(Path(location).glob("[!.]*.j2")):
        if path.name not in known:
            raise InputError(f"{path} replaces no template{suggestion(path.name, known)}")
        try:
            overrides[path.name] = _read(path, "template").decode("utf-8-sig")
        except UnicodeDecodeError:
            raise InputError(f"the template {path} is not UTF-8 text; save it as UTF-8") from None
    if not overrides:
        raise InputError(f"the templates folder {location} holds no .j2 file")
    return overrides
