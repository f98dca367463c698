"""The one typeface of text and charts, and a second for the characters that it lacks."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

FAMILIES = ("Source Sans Pro", "DejaVu Sans")
# Saves reading the font files for text that is plainly covered.
SURELY_COVERED = frozenset(map(chr, [10, *range(0x20, 0x7F), *range(0xA0, 0x100)])) | frozenset("−–—‘’“”…·←→≥≤†‡")


def _package_folder(name: str) -> Path:
    spec = find_spec(name)
    assert spec is not None
    assert spec.origin is not None
    return Path(spec.origin).parent


def text_faces() -> dict[int, Path]:
    """The files of the first family, by weight."""
    folder = _package_folder("font_source_sans_pro") / "files"
    return {400: folder / "SourceSansPro-Regular.otf", 700: folder / "SourceSansPro-Bold.otf"}


def font_files() -> list[Path]:
    folder = _package_folder("matplotlib") / "mpl-data" / "fonts" / "ttf"
    return [*text_faces().values(), folder / "DejaVuSans.ttf", folder / "DejaVuSans-Bold.ttf"]


@cache
def _covered() -> frozenset[int]:
    from fontTools.ttLib import TTFont

    return frozenset(code for path in font_files() for code in TTFont(path, lazy=True).getBestCmap())


def stand_ins(text: str) -> dict[str, str]:
    """An archival PDF may hold no character without a glyph, so such a character is printed as its code point."""
    lacking = sorted(char for char in set(text) - SURELY_COVERED if ord(char) not in _covered())
    return {char: f"(U+{ord(char):04X})" for char in lacking}
