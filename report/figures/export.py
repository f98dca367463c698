"""Draw a chapter's charts as SVG text that is small, the same every time, and safe to put side by side in a page."""

import io
import re
from collections.abc import Collection
from importlib import import_module
from importlib.util import find_spec

import matplotlib as mpl
import msgspec
from matplotlib.figure import Figure

from riskbrief.analysis.layouts import LAYOUTS
from riskbrief.analysis.results import Results
from riskbrief.report.figures.kit import Draw, chart_style

DOTS_PER_INCH = 260  # of a PNG: sharp on a phone
_PATH_DATA = re.compile(r' d="[^"]*"')
_FINE_DIGITS = re.compile(r"(?<=\.\d\d)\d+")  # a hundredth of a point is finer than any printer
_GROUP_ID = re.compile(r'<g id="[^"]*"')


def as_svg(figure: Figure, name: str) -> str:
    text = io.StringIO()
    with mpl.rc_context({"svg.hashsalt": name}):
        figure.savefig(text, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"]))
    svg = text.getvalue()
    svg = _GROUP_ID.sub("<g", svg[svg.index("<svg") :])
    return _PATH_DATA.sub(lambda path: " ".join(["", *_FINE_DIGITS.sub("", path[0]).split()]), svg)


def _as_png(figure: Figure) -> bytes:
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=DOTS_PER_INCH, facecolor="white", metadata={"Software": None})
    return png.getvalue()


def _figures(results: Results, chapter: str) -> dict[str, Figure]:
    module = f"riskbrief.report.figures.{LAYOUTS[results.kind].files_of(chapter)}"
    if results.chapters[chapter].missing or not find_spec(module):
        return {}
    charts: dict[str, Draw] = import_module(module).FIGURES
    return {name: figure for name, draw in charts.items() if (figure := draw(results))}


@chart_style()
def draw_chapter(results: Results, chapter: str) -> dict[str, str]:
    """Return a chapter's charts as SVG text, by name. It may have none."""
    return {name: as_svg(figure, name) for name, figure in _figures(results, chapter).items()}


@chart_style()
def draw_encoded(results: bytes, chapter: str, as_png: Collection[str]) -> tuple[dict[str, str], dict[str, bytes]]:
    """Return a chapter's charts as SVG, and those named as PNG too. Results reach a worker fastest as JSON."""
    figures = _figures(msgspec.json.decode(results, type=Results), chapter)
    svgs = {name: as_svg(figure, name) for name, figure in figures.items()}
    return svgs, {name: _as_png(figure) for name, figure in figures.items() if name in as_png}
