"""Copies of the report in a folder of the user's, such as a shared drive."""

from pathlib import Path

from riskbrief.analysis.errors import InputError
from riskbrief.report.delivery.record import recorded_name
from riskbrief.report.editions.edition import BRIEF, Edition
from riskbrief.report.editions.store import folder_name
from riskbrief.report.errors import RunError
from riskbrief.report.files import replace_file

DOCUMENTS = ("report.pdf", "report.html")  # never the tables, which hold the prices


def dated_name(edition: Edition, document: str) -> str:
    """SP500_2026-11-13.pdf, SP500_2026-11-13.r2.pdf for a revision, and SP500_2026-11-13_brief.pdf."""
    ending = f"_{BRIEF}" if document == BRIEF else Path(document).suffix
    return f"{folder_name(edition.manifest.series)}_{recorded_name(edition)}{ending}"


def copies_wanted(edition: Edition, drop: str | None) -> dict[str, str]:
    """Each path in the drop folder, with the document that belongs there."""
    if drop is None:
        return {}
    documents = [name for name in DOCUMENTS if name in edition.manifest.files] or DOCUMENTS[:1]
    return {str(Path(drop, dated_name(edition, name)).absolute()): name for name in documents}


def read_document(edition: Edition, document: str) -> bytes:
    if document not in edition.manifest.files:
        raise InputError(f"{edition.folder} has no PDF to send: build it with pdf among its --formats")
    return edition.read(document)


def drop_copy(path: Path, content: bytes) -> None:
    # Were the folder made here, a drive that is not mounted would swallow the reports unseen.
    if not path.parent.is_dir():
        raise RunError(f"the drop folder {path.parent} does not exist: create it, or mount its drive")
    if not path.exists():
        replace_file(path, content)
    elif path.read_bytes() != content:
        raise RunError(f"{path} exists and is not this report; move it away")
