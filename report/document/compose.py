"""Put the chapters together as one document."""

import string
from collections.abc import Mapping, Sequence
from itertools import count

from jinja2 import TemplateError

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.layouts import LAYOUTS, Layout
from riskbrief.analysis.results import Results
from riskbrief.report import formats
from riskbrief.report.document.jinja import environment
from riskbrief.report.document.model import Document, Masthead
from riskbrief.report.document.parts import Parts


def printed_chapters(results: Results) -> list[str]:
    layout, chosen = LAYOUTS[results.kind], results.settings.report.chapters
    names = layout.chapters if chosen is None else dict.fromkeys([*layout.page_one, *chosen])
    return [name for name in names if name in results.chapters]


def _chapter_variables(results: Results, name: str) -> dict[str, object]:
    chapter = results.chapters[name]
    return {"r": results, "c": chapter, "f": chapter.findings, "v": chapter.values, "t": chapter.tables, "name": name}


def _chapter_numbers(names: Sequence[str], layout: Layout) -> dict[str, str]:
    chapters, appendices = map(str, count(1)), iter(string.ascii_uppercase)
    return {
        name: next(appendices if name in layout.appendices else chapters)
        for name in names
        if name not in layout.page_one
    }


def masthead_of(results: Results) -> Masthead:
    stamps = {"DEMO": results.source.kind == "demo", "STALE DATA": results.stale_days, "BACKFILLED": results.backfilled}
    return Masthead(
        title=results.settings.report.title,
        subject=results.source.title or results.series,
        dateline=f"Close of {formats.long_day(results.date)}",
        date=results.date,
        stamp=" · ".join(stamp for stamp, applies in stamps.items() if applies),
        style=results.settings.report,
    )


def compose(
    results: Results, overrides: Mapping[str, str] | None = None, logo: tuple[str, bytes] | None = None
) -> Document:
    parts, names, layout = Parts(), printed_chapters(results), LAYOUTS[results.kind]
    jinja = environment("markdown", overrides)
    jinja.globals |= parts.functions() | {"chapter_numbers": _chapter_numbers(names, layout)}
    filled = {}
    for name in names:
        try:
            filled[name] = jinja.get_template(f"{layout.files_of(name)}.md.j2").render(
                _chapter_variables(results, name)
            )
        except TemplateError as error:
            if not overrides:
                raise
            raise InputError(f"the template of the chapter {name} failed: {error}") from error
    page_one = [text for name, text in filled.items() if name in layout.page_one]
    chapters = [text for name, text in filled.items() if name not in layout.page_one]
    return Document(
        masthead=masthead_of(results),
        markdown=parts.resolve(jinja.get_template("report.qmd.j2").render(page_one=page_one, chapters=chapters)),
        parts=parts.parts,
        logo=logo,
        page_one=parts.in_order("\n\n".join(page_one)),
    )
