"""Draw a chapter's charts as SVG text that is small, the same every time, and safe to put side by side in a page."""

import html
import io
import re
from collections.abc import Collection, Iterable
from importlib import import_module
from importlib.util import find_spec

import matplotlib as mpl
import msgspec
from matplotlib.figure import Figure

from riskbrief.analysis.layouts import LAYOUTS
from riskbrief.analysis.results import Results
from riskbrief.report.figures.kit import Draw, chart_style
from riskbrief.report.figures.readout import panels_of

DOTS_PER_INCH = 260  # of a PNG: sharp on a phone
_PATH_DATA = re.compile(r' d="[^"]*"')
_FINE_DIGITS = re.compile(r"(?<=\.\d\d)\d+")  # a hundredth of a point is finer than any printer
_GROUP_ID = re.compile(r'<g id="[^"]*"')
_NEEDLESS = re.compile(r'(?<=>)\n *(?=<)| transform="rotate\(-?0 [^"]*"')
_READOUT = re.compile(r"(?<=^<svg) data-readout='[^']*'")


def _short_path(data: re.Match[str]) -> str:
    """After a move or a line, SVG takes further points as lines, so their letter is needed only among curves."""
    path = " ".join(["", *_FINE_DIGITS.sub("", data[0]).split()])
    return path if re.search("[CQ]|z L", path) else path.replace(" L ", " ")


def as_svg(figure: Figure, name: str) -> str:
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis) if not axis.get_label_text()):
        axis.set_label_coords(0, 0)  # or every tick is measured, to place a label that is not there
    text = io.StringIO()
    with mpl.rc_context({"svg.hashsalt": name}):
        figure.savefig(text, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"]))
    svg = text.getvalue()
    svg = _PATH_DATA.sub(_short_path, _NEEDLESS.sub("", _GROUP_ID.sub("<g", svg[svg.index("<svg") :])))
    if not (panels := panels_of(figure)):
        return svg
    data = html.escape(msgspec.json.encode(panels).decode(), quote=False).replace("'", "&#39;")
    return svg.replace("<svg", f"<svg data-readout='{data}'", 1)


def picture_of(svg: str) -> str:
    """Return a chart without the dates and values that only the HTML uses."""
    return _READOUT.sub("", svg, count=1)


def png_of(figure: Figure, dpi: int = DOTS_PER_INCH) -> bytes:
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=dpi, facecolor="white", metadata={"Software": None})
    return png.getvalue()


def charts_of(results: Results, chapter: str) -> dict[str, Draw]:
    module = f"riskbrief.report.figures.{LAYOUTS[results.kind].files_of(chapter)}"
    if results.chapters[chapter].missing or not find_spec(module):
        return {}
    charts: dict[str, Draw] = import_module(module).FIGURES
    return charts


def _figures(results: Results, chapter: str) -> dict[str, Figure]:
    return {name: figure for name, draw in charts_of(results, chapter).items() if (figure := draw(results))}


@chart_style()
def draw_chapters(
    results: Results, chapters: Iterable[str], as_png: Collection[str] = ()
) -> tuple[dict[str, str], dict[str, bytes]]:
    """Return the chapters' charts as SVG text by name, and those that `as_png` names as PNG too."""
    svgs, pngs = {}, {}
    for chapter in chapters:
        for name, figure in _figures(results, chapter).items():
            svgs[name] = as_svg(figure, name)
            if name in as_png:
                pngs[name] = png_of(figure)
    return svgs, pngs


def draw_chapter(results: Results, chapter: str) -> dict[str, str]:
    """Return a chapter's charts as SVG text, by name. It may have none."""
    return draw_chapters(results, [chapter])[0]
