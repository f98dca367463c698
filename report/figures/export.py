"""Draw a chapter's charts as SVG text that is small, the same every time, and safe to put side by side in a page."""

import io
import re
import threading
from collections.abc import Iterable
from importlib import import_module
from importlib.util import find_spec

import matplotlib as mpl
from matplotlib.figure import Figure

from riskbrief.analysis.results import Results
from riskbrief.report.figures.kit import Draw

_ONE_AT_A_TIME = threading.Lock()  # matplotlib's settings are global, and a cluster's worker has threads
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


def draw_chapter(results: Results, chapter: str) -> dict[str, str]:
    """The charts of one chapter, by name. A chapter may have none."""
    module = f"riskbrief.report.figures.{chapter}"
    if results.chapters[chapter].missing or not find_spec(module):
        return {}
    charts: dict[str, Draw] = import_module(module).FIGURES
    return {name: as_svg(figure, name) for name, draw in charts.items() if (figure := draw(results))}


def draw_chapters(results: Results, chapters: Iterable[str]) -> dict[str, str]:
    with _ONE_AT_A_TIME:
        return {name: svg for chapter in chapters for name, svg in draw_chapter(results, chapter).items()}
