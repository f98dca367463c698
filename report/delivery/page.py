"""An edition's page one, as the parts and pictures that it stored. No template of the edition's is run."""

from dataclasses import dataclass

import msgspec

from riskbrief.report.document.model import Chart, Part, StoredPart
from riskbrief.report.editions.edition import PAGE_ONE, Edition, page_one_chart

_LOGO_KINDS = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg"}  # mail programs do not show SVG


@dataclass(frozen=True)
class Page:
    parts: list[Part]  # none for an edition of release 0.1
    pictures: dict[str, tuple[str, bytes]]  # by chart name, and "logo": the kind of image and its content


def page_one(edition: Edition) -> Page:
    stored = edition.read(PAGE_ONE) if PAGE_ONE in edition.manifest.files else b"[]"
    parts: list[Part] = [*msgspec.json.decode(stored, type=list[StoredPart])]
    charts = [part.name for part in parts if isinstance(part, Chart)]
    pictures = {name: ("png", edition.read(page_one_chart(name))) for name in charts}
    if (logo := edition.request().logo) and logo[0] in _LOGO_KINDS:
        pictures["logo"] = _LOGO_KINDS[logo[0]], logo[1]
    return Page(parts, pictures)
