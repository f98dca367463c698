"""Put the chapters together as one document."""

import string
from collections.abc import Mapping, Sequence
from itertools import count

from jinja2 import Environment, TemplateError
from msgspec.structs import replace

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
        dateline=f"{'Up to' if results.kind == 'backtest' else 'Close of'} {formats.long_day(results.date)}",
        date=results.date,
        stamp=" · ".join(stamp for stamp, applies in stamps.items() if applies),
        style=results.settings.report,
    )


def _environment(parts: Parts, results: Results, overrides: Mapping[str, str] | None) -> Environment:
    jinja = environment("markdown", overrides)
    numbers = _chapter_numbers(printed_chapters(results), LAYOUTS[results.kind])
    jinja.globals |= parts.functions() | {"chapter_numbers": numbers, "layout": LAYOUTS[results.kind]}
    return jinja


def _filled(jinja: Environment, results: Results, name: str, *, own_templates: bool) -> str:
    try:
        template = jinja.get_template(f"{LAYOUTS[results.kind].files_of(name)}.md.j2")
        return template.render(_chapter_variables(results, name) if name in results.chapters else {"r": results})
    except TemplateError as error:
        if not own_templates:
            raise
        raise InputError(f"the template of the chapter {name} failed: {error}") from error


def compose(
    results: Results,
    overrides: Mapping[str, str] | None = None,
    logo: tuple[str, bytes] | None = None,
    *,
    brief: bool = False,
    failed: list[str] | None = None,
) -> Document:
    """The full report, or the brief: page one, then pages that are each made to fit one sheet.

    The results of an earlier release may lack what a template reads. With a list as `failed`, such a chapter is left
    out and its name is added to the list.
    """
    parts, layout, masthead = Parts(), LAYOUTS[results.kind], masthead_of(results)
    jinja = _environment(parts, results, overrides)
    names = [*layout.page_one, *layout.brief] if brief else printed_chapters(results)
    filled = {}
    for name in names:
        try:
            filled[name] = _filled(jinja, results, name, own_templates=bool(overrides))
        except (TemplateError, InputError, LookupError, TypeError, ValueError):
            if failed is None:
                raise
            failed.append(name)
    page_one = [filled.pop(name) for name in layout.page_one if name in filled]
    if brief:  # its last sheet holds the disclaimer, which would otherwise start another
        masthead = replace(masthead, style=replace(masthead.style, disclaimer=""))
    rest = {"sheets": list(filled.values()), "chapters": {}} if brief else {"sheets": [], "chapters": filled}
    text = jinja.get_template("report.qmd.j2").render(page_one=page_one, r=results, **rest)
    return Document(
        masthead=masthead,
        markdown=parts.resolve(text, whole=not failed),
        parts=parts.parts,
        logo=logo,
        page_one=parts.in_order("\n\n".join(page_one)),
    )
