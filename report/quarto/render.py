"""A document and its charts, as HTML or PDF."""

import base64
import logging
import mimetypes
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import msgspec

from riskbrief.report.document.jinja import environment
from riskbrief.report.document.model import Chart, Document, Printable
from riskbrief.report.errors import RunError
from riskbrief.report.fonts import stand_ins, text_faces
from riskbrief.report.quarto.install import Quarto
from riskbrief.report.quarto.run import Source, run_quarto

log = logging.getLogger(__name__)

Charts = Mapping[str, str]  # SVG text by name


def _checked(printable: Printable) -> tuple[Document, Charts]:
    document, charts = printable.document, printable.charts()
    wanted = [name for part in document.parts if isinstance(part, Chart) for name in (part.name, part.narrow) if name]
    if absent := [name for name in wanted if name not in charts]:
        raise RunError(f"the document shows a figure that was not drawn: {', '.join(absent)}")
    return document, charts


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _for_quarto(markdown: str) -> str:
    # Pandoc leaves "--" and "..." for Typst to turn into a dash and an ellipsis; an empty comment keeps them as typed.
    markdown = re.sub(r"(&#4[56];)(?=\1)", r"\1`/**/`{=typst}", markdown)
    # Quarto's filters visit every word. With its spaces as entities, a run of words is one, and a fifth faster.
    prose = re.compile(r"(?<=[a-z,]) (?=[a-z])")
    lines = markdown.split("\n")
    return "\n".join(line if re.search(r"[`<{$]|\]\((?!#)", line) else prose.sub("&#32;", line) for line in lines)


def _with_parts(page: bytes, printable: Printable) -> bytes:
    document, charts = _checked(printable)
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


def _for_typst(printable: Printable) -> dict[str, bytes]:
    document, charts = _checked(printable)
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


def render_all(
    printables: Sequence[Printable], formats: Collection[str], quarto: Quarto, cores: int
) -> list[dict[str, bytes]]:
    """Render "html" and "pdf", where asked for. The charts are asked for only once Quarto has started."""
    wanted = [name for name in ("html", "pdf") if name in formats]
    sources = [Source(_for_quarto(each.document.markdown), partial(_for_typst, each)) for each in printables]
    # One Quarto for both formats costs less; one for each ends sooner.
    runs = [[name] for name in wanted] if cores > 1 else [wanted]
    with ThreadPoolExecutor() as threads:
        outputs = zip(*threads.map(lambda together: run_quarto(quarto, together, sources), runs), strict=True)
    return [
        {
            name: _with_parts(content, each) if name == "html" else content
            for run in output
            for name, content in run.items()
        }
        for each, output in zip(printables, outputs, strict=True)
    ]


def render(
    document: Document, charts: Callable[[], Charts], formats: Collection[str], quarto: Quarto
) -> dict[str, bytes]:
    return render_all([Printable(document, charts)], formats, quarto, cores=2)[0]
