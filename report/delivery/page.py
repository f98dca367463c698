"""An edition's page one, as parts and pictures that a mail can lay out."""

import html
import io
import re
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec

from jinja2 import TemplateError

from riskbrief.analysis.chapters import PAGE_ONE
from riskbrief.analysis.results import Results
from riskbrief.report.document.compose import chapter_numbers, chapter_variables, masthead_of, printed_chapters
from riskbrief.report.document.jinja import environment
from riskbrief.report.document.model import Chart, Masthead, Part
from riskbrief.report.document.parts import Parts, as_text
from riskbrief.report.editions.edition import Edition
from riskbrief.report.errors import RunError

DOTS_PER_INCH = 260  # sharp on a phone
_PLACED_PART = re.compile(r"```\{=typst\}\n#part\((\d+)\)\n```\s+```\{=html\}\n<!--part:\1-->\n```")
_LOGO_KINDS = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg"}  # mail programs do not show SVG


class Prose(Part):
    """A paragraph that a user's own template has written between the parts."""

    text: str


@dataclass(frozen=True)
class Page:
    masthead: Masthead
    parts: list[Part]
    pictures: dict[str, tuple[str, bytes]]  # by chart name, and "logo": the kind of image and its content


def _in_order(markdown: str, parts: list[Part]) -> list[Part]:
    ordered: list[Part] = []
    for position, piece in enumerate(_PLACED_PART.split(markdown)):
        if position % 2:
            ordered.append(parts[int(piece)])
        else:
            ordered += [Prose(as_text(html.unescape(text))) for text in piece.split("\n\n") if text.strip()]
    return ordered


def _parts(results: Results) -> list[Part]:
    parts, names, jinja = Parts(), printed_chapters(results), environment("markdown")
    jinja.globals |= parts.functions() | {"chapter_numbers": chapter_numbers(names), "ref": lambda _: "the report"}
    try:
        filled = [
            jinja.get_template(f"{name}.md.j2").render(chapter_variables(results, name))
            for name in names
            if name in PAGE_ONE
        ]
    except TemplateError as error:
        raise RunError(f"page one of {results.date} cannot be worded for mail ({error}): build it again") from None
    return _in_order("\n\n".join(filled), parts.parts)


def _picture(results: Results, chart: Chart) -> tuple[str, bytes]:
    """The narrow form, if there is one: most mail is read on a phone."""
    name = chart.narrow or chart.name
    modules = filter(find_spec, (f"riskbrief.report.figures.{chapter}" for chapter in results.chapters))
    draw = next(figures[name] for module in modules if name in (figures := import_module(module).FIGURES))
    png = io.BytesIO()
    draw(results).savefig(png, format="png", dpi=DOTS_PER_INCH, facecolor="white", metadata={"Software": None})
    return "png", png.getvalue()


def page_one(edition: Edition) -> Page:
    results, request = edition.results, edition.request()
    parts = _parts(results)
    pictures = {part.name: _picture(results, part) for part in parts if isinstance(part, Chart)}
    if request.logo and request.logo[0] in _LOGO_KINDS:
        pictures["logo"] = _LOGO_KINDS[request.logo[0]], request.logo[1]
    return Page(masthead_of(results), parts, pictures)
