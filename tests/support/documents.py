"""Read or render chapters on their own."""

import html
import shutil
import subprocess
from pathlib import Path

import msgspec

from riskbrief.analysis.analyse import analyse, context_of
from riskbrief.analysis.context import Context
from riskbrief.analysis.results import Results
from riskbrief.report.document.compose import compose, printed_chapters
from riskbrief.report.document.model import Cards, Chart, Facts, Lead, Notice, Table
from riskbrief.report.figures.export import draw_chapter
from riskbrief.report.quarto.install import find_quarto
from riskbrief.report.quarto.render import render_document


def results_of(source, *chapters):
    """The results for some chapters, from Inputs or a Context, as they are read back from results.json."""
    context = source if isinstance(source, Context) else context_of(source)
    return msgspec.json.decode(msgspec.json.encode(analyse(context, chapters)), type=Results)


def altered(results, chapter, *, findings=None, values=None, tables=None):
    """The same results with some of a chapter's entries replaced, to reach another branch of its prose."""
    old = results.chapters[chapter]
    new = msgspec.structs.replace(
        old,
        findings=old.findings | (findings or {}),
        values=old.values | (values or {}),
        tables=old.tables | (tables or {}),
    )
    return msgspec.structs.replace(results, chapters=results.chapters | {chapter: new})


def _part_text(part):
    match part:
        case Table():
            rows = [part.header, *(row.cells for row in part.rows)]
            return " ".join([part.caption, *(f"| {' | '.join(cells)} |" for cells in rows), part.note])
        case Chart():
            return f"{part.caption} {part.alt} {part.note}"
        case Lead():
            return part.text
        case Notice():
            return " ".join(part.lines)
        case Facts():
            return " ".join(f"{label}: {text}" for label, text in part.facts)
        case Cards():
            return " ".join(text for card in part.cards for text in (card.label, card.value, card.amount, *card.lines))


def words_of(document):
    """All the words of a document on one line, without Quarto. Table rows read `| a | b |`."""
    text = html.unescape(document.markdown)
    for index, part in enumerate(document.parts):
        text = text.replace(f"<!--part:{index}-->", _part_text(part))
    return " ".join(text.split())


def text_of(results):
    return words_of(compose(results))


def skip_quarto(monkeypatch, *, charts=True):
    """Builds in this process then store a line of text for each document. Returns the documents, as they come."""
    documents = []

    def render(wanted, draw, *_):
        draw()
        documents.extend({id(each): each for name, each in sorted(wanted.items(), reverse=True)}.values())
        return {name: f"report of {document.masthead.date}".encode() for name, document in wanted.items()}

    def blank(results, chapters, as_png):
        return {}, dict.fromkeys(as_png, b"chart")

    monkeypatch.setattr("riskbrief.report.quarto.render.render_documents", render)
    if not charts:
        monkeypatch.setattr("riskbrief.report.figures.export.draw_chapters", blank)
    return documents


def preview(results, folder):
    """Write report.pdf, report.html and, where pdftoppm is installed, page-N.png into a folder."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    charts = {name: svg for each in printed_chapters(results) for name, svg in draw_chapter(results, each).items()}
    for suffix, content in render_document(compose(results), charts, ["pdf", "html"], find_quarto()).items():
        (folder / f"report.{suffix}").write_bytes(content)
    for old in folder.glob("page-*.png"):
        old.unlink()
    if shutil.which("pdftoppm"):
        subprocess.run(["pdftoppm", "-r", "70", "-png", folder / "report.pdf", folder / "page"], check=True)
