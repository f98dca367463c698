"""The report's typeface for a web page, cut to the characters in use. Whole, it would be half of the page's bytes."""

import base64
import hashlib
import io
from pathlib import Path

import fontTools

from riskbrief.report.cache import Cache
from riskbrief.report.folders import tools_folder
from riskbrief.report.fonts import SURELY_COVERED, text_faces


def _subset(face: bytes, characters: str) -> bytes:
    from fontTools.subset import Options, Subsetter
    from fontTools.ttLib import TTFont

    font, cut = TTFont(io.BytesIO(face), recalcTimestamp=False), io.BytesIO()
    subsetter = Subsetter(Options(layout_features=["kern", "liga", "ccmp", "mark", "tnum"], name_IDs=["*"]))
    subsetter.populate(text=characters)
    subsetter.subset(font)
    font.save(cut)
    return cut.getvalue()


def _cached_subset(path: Path, characters: str) -> bytes:
    cache, face = Cache(tools_folder() / "fonts"), path.read_bytes()
    key = hashlib.sha256(b"".join([Path(__file__).read_bytes(), face, (fontTools.version + characters).encode()]))
    if (cut := cache.get(key.hexdigest())) is None:
        cache.put(key.hexdigest(), cut := _subset(face, characters))
    return cut


def faces_for(text: str) -> dict[int, str]:
    """Return each weight's font in Base64. The usual characters are always in it, so that most days need no new cut."""
    characters = "".join(sorted(SURELY_COVERED.union(text)))
    return {weight: base64.b64encode(_cached_subset(p, characters)).decode() for weight, p in text_faces().items()}
