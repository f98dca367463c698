"""A document and its charts, as HTML or PDF."""

import base64
import logging
import mimetypes
import re
from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import msgspec

from riskbrief.report.document.jinja import environment
from riskbrief.report.document.model import Chart, Document
from riskbrief.report.errors import RunError
from riskbrief.report.fonts import stand_ins, text_faces
from riskbrief.report.quarto.install import Quarto
from riskbrief.report.quarto.run import run_quarto

log = logging.getLogger(__name__)

Charts = Mapping[str, str]  # SVG text by name


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _for_quarto(markdown: str) -> str:
    # Pandoc leaves "--" and "..." for Typst to turn into a dash and an ellipsis; an empty comment keeps them as typed.
    markdown = re.sub(r"(&#4[56];)(?=\1)", r"\1`/**/`{=typst}", markdown)
    # Quarto's filters visit every word. With its spaces as entities, a run of words is one, and a fifth faster.
    prose = re.compile(r"(?<=[a-z,]) (?=[a-z])")
    lines = markdown.split("\n")
    return "\n".join(line if re.search(r"[`<{$]|\]\((?!#)", line) else prose.sub("&#32;", line) for line in lines)


def _with_parts(page: bytes, document: Document, charts: Charts) -> bytes:
    masthead = document.masthead
    macros: Any = environment("html").get_template("parts.html.j2", globals={"zip": zip}).module
    logo = document.logo and f"data:{mimetypes.types_map[document.logo[0]]};base64,{_base64(document.logo[1])}"
    pieces = {
        "head": macros.head(masthead, {weight: _base64(path.read_bytes()) for weight, path in text_faces().items()}),
        "banner": macros.banner(masthead, logo),
        "footer": macros.footer(masthead),
        **{str(index): getattr(macros, part.kind)(part, charts) for index, part in enumerate(document.parts)},
    }
    return re.sub(r"<!--part:(\w+)-->", lambda match: str(pieces[match[1]]), page.decode()).encode()


def _for_typst(document: Document, charts: Charts) -> dict[str, bytes]:
    logo = {f"logo{document.logo[0]}": document.logo[1]} if document.logo else {}
    data = {"masthead": document.masthead, "parts": document.parts, "logo": next(iter(logo), None)}
    lacking = stand_ins("".join([document.markdown, msgspec.json.encode(data).decode(), *charts.values()]))
    if lacking:
        log.warning("the PDF's fonts lack %s, so it shows their code points; the HTML is complete", " ".join(lacking))
    svgs = {f"{name}.svg": svg.translate(str.maketrans(lacking)) if lacking else svg for name, svg in charts.items()}
    return (
        {name: svg.encode() for name, svg in svgs.items()}
        | logo
        | {"document.json": msgspec.json.encode(data | {"stand_ins": lacking})}
    )


def render_document(
    document: Document, charts: Charts, formats: Collection[str], quarto: Quarto, cores: int = 2
) -> dict[str, bytes]:
    """Return the document as "html" and as "pdf", where `formats` asks for them."""
    shown = [name for part in document.parts if isinstance(part, Chart) for name in (part.name, part.narrow) if name]
    if absent := [name for name in shown if name not in charts]:
        raise RunError(f"the document shows a figure that was not drawn: {', '.join(absent)}")
    wanted = [name for name in ("html", "pdf") if name in formats]
    files = {"report.qmd": _for_quarto(document.markdown).encode()}
    files |= _for_typst(document, charts) if "pdf" in wanted else {}
    # One Quarto for both formats costs less; one for each ends sooner.
    runs = [[name] for name in wanted] if cores > 1 or not wanted else [wanted]
    with ThreadPoolExecutor() as threads:
        outputs = threads.map(lambda together: run_quarto(quarto, together, files), runs)
    rendered = {name: content for output in outputs for name, content in output.items()}
    if "html" in rendered:
        rendered["html"] = _with_parts(rendered["html"], document, charts)
    return rendered
