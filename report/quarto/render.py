"""A document and its charts, as HTML or PDF."""

import base64
import mimetypes
import re
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import msgspec

from report.document.jinja import environment
from report.document.model import Chart, Document
from report.errors import RunError
from report.fonts import printable, text_faces
from report.quarto.install import Quarto
from report.quarto.run import run_quarto

Charts = Mapping[str, str]  # SVG text by name


def _checked(document: Document, charts: Charts) -> Charts:
    wanted = [name for part in document.parts if isinstance(part, Chart) for name in (part.name, part.narrow) if name]
    if absent := [name for name in wanted if name not in charts]:
        raise RunError(f"the document shows a figure that was not drawn: {', '.join(absent)}")
    return charts


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _html(document: Document, charts: Callable[[], Charts], quarto: Quarto) -> bytes:
    masthead = document.masthead
    page = run_quarto(quarto, "html", {"report.qmd": document.markdown.encode()}, masthead.date).decode()
    jinja = environment("html")
    macros: Any = jinja.get_template("parts.html.j2", globals={"zip": zip}).module
    logo = document.logo and f"data:{mimetypes.types_map[document.logo[0]]};base64,{_base64(document.logo[1])}"
    drawn = charts()
    pieces = {
        "head": macros.head(masthead, {weight: _base64(path.read_bytes()) for weight, path in text_faces().items()}),
        "banner": macros.banner(masthead, logo),
        "footer": macros.footer(masthead),
        **{str(index): getattr(macros, part.kind)(part, drawn) for index, part in enumerate(document.parts)},
    }
    return re.sub(r"<!--part:(\w+)-->", lambda match: str(pieces[match[1]]), page).encode()


def _pdf(document: Document, charts: Callable[[], Charts], quarto: Quarto) -> bytes:
    logo = document.logo and f"logo{document.logo[0]}"
    data = msgspec.json.encode({"masthead": document.masthead, "parts": document.parts, "logo": logo}).decode()
    # Pandoc leaves "--" and "..." for Typst to turn into a dash and an ellipsis; an empty comment keeps them as typed.
    markdown = re.sub(r"(&#4[56];)(?=\1)", r"\1`/**/`{=typst}", document.markdown)
    texts = {"report.qmd": markdown, "document.json": data}
    texts |= {f"{name}.svg": svg for name, svg in charts().items()}
    files = {name: printable(text).encode() for name, text in texts.items()}
    if logo and document.logo:
        files[logo] = document.logo[1]
    return run_quarto(quarto, "typst", files, document.masthead.date)


def render(
    document: Document, charts: Callable[[], Charts], formats: Collection[str], quarto: Quarto
) -> dict[str, bytes]:
    """Render the formats "html" and "pdf", where asked for, at once. `charts` is called when they are needed."""
    renderers = {name: renderer for name, renderer in (("pdf", _pdf), ("html", _html)) if name in formats}
    with ThreadPoolExecutor() as threads:
        running = {
            name: threads.submit(renderer, document, lambda: _checked(document, charts()), quarto)
            for name, renderer in renderers.items()
        }
        return {name: future.result() for name, future in running.items()}
