"""Documents and their charts, as HTML or PDF."""

import base64
import hashlib
import logging
import mimetypes
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import msgspec

from riskbrief.report.cache import Cache
from riskbrief.report.document.jinja import environment
from riskbrief.report.document.model import Chart, Document
from riskbrief.report.document.typeface import faces_for
from riskbrief.report.errors import RunError
from riskbrief.report.fonts import stand_ins
from riskbrief.report.quarto.install import Quarto
from riskbrief.report.quarto.run import Converted, Workspace, workspace
from riskbrief.report.version import package_digest

log = logging.getLogger(__name__)

Charts = Mapping[str, str]  # SVG text by name

_HERE = Path(__file__).parent
_SCRIPTS = {"readout.js": "<svg data-readout=", "sort.js": '<table class="sortable">'}  # with what needs each


def _own(name: str) -> str:
    return (_HERE / name).read_text("utf-8")


def _for_quarto(markdown: str) -> str:
    # Pandoc leaves "--" and "..." for Typst to turn into a dash and an ellipsis; an empty comment keeps them as typed.
    markdown = re.sub(r"(&#4[56];)(?=\1)", r"\1`/**/`{=typst}", markdown)
    # Quarto's filters visit every word. With its spaces as entities, a run of words is one, and faster.
    prose = re.compile(r"(?<=[a-z,]) (?=[a-z])")
    lines = markdown.split("\n")
    return "\n".join(line if re.search(r"[`<{$]|\]\((?!#)", line) else prose.sub("&#32;", line) for line in lines)


@contextmanager
def _converting(
    space: Workspace, markdowns: Sequence[str], html: bool, cache: Cache | None
) -> Iterator[Callable[[], Converted]]:
    key = hashlib.sha256(
        msgspec.json.encode([markdowns, html, space.quarto.version, package_digest("report")])
    ).hexdigest()
    if cache and (stored := cache.get(key)):
        yield lambda: msgspec.json.decode(stored, type=Converted)
        return
    with space.converting(list(map(_for_quarto, markdowns)), html=html) as converted:
        yield converted
        if cache:
            cache.put(key, msgspec.json.encode(converted()))


def _shown(document: Document, charts: Charts) -> Charts:
    names = [name for part in document.parts if isinstance(part, Chart) for name in (part.name, part.narrow) if name]
    if absent := [name for name in names if name not in charts]:
        raise RunError(f"the document shows a figure that was not drawn: {', '.join(absent)}")
    return {name: charts[name] for name in names}


def _as_html(page: str, document: Document, charts: Charts) -> bytes:
    masthead, logo = document.masthead, document.logo
    macros: Any = environment("html").get_template("parts.html.j2", globals={"zip": zip}).module
    logo_url = logo and f"data:{mimetypes.types_map[logo[0]]};base64,{base64.b64encode(logo[1]).decode()}"
    pieces = {
        "banner": macros.banner(masthead, logo_url),
        "footer": macros.footer(masthead),
        **{str(index): getattr(macros, part.kind)(part, charts) for index, part in enumerate(document.parts)},
    }
    text = "".join([page, *pieces.values()])
    scripts = [_own(f"browser/{name}") for name, sign in _SCRIPTS.items() if sign in text]
    pieces["scripts"] = "".join(f"<script>\n{script}</script>" for script in scripts)
    pieces["head"] = macros.head(masthead, faces_for(text), _own("browser/style.css"))
    return re.sub(r"<!--part:(\w+)-->", lambda match: str(pieces[match[1]]), page).encode()


def _for_typst(name: str, document: Document, charts: Charts) -> dict[str, bytes]:
    logo = {f"logo{document.logo[0]}": document.logo[1]} if document.logo else {}
    data = {"masthead": document.masthead, "parts": document.parts, "logo": next(iter(logo), None)}
    lacking = stand_ins("".join([document.markdown, msgspec.json.encode(data).decode(), *charts.values()]))
    if lacking:
        log.warning("the PDF's fonts lack %s, so it shows their code points; the HTML is complete", " ".join(lacking))
    svgs = {f"{name}.svg": svg.translate(str.maketrans(lacking)) if lacking else svg for name, svg in charts.items()}
    return (
        {name: svg.encode() for name, svg in svgs.items()}
        | logo
        | {f"{name}.json": msgspec.json.encode(data | {"stand_ins": lacking})}
    )


def render_documents(
    wanted: Mapping[str, Document], draw: Callable[[], Charts], quarto: Quarto, cache: Cache | None = None
) -> dict[str, bytes]:
    """Return the document under "html" as HTML, and any others as PDF. `draw` is called while Quarto runs.

    A cache keeps what Quarto made of the Markdown, which helps only where that is the same from day to day.
    """
    markdowns = list(dict.fromkeys(wanted[name].markdown for name in sorted(wanted, key=lambda name: name != "html")))
    pdfs = {name: document for name, document in wanted.items() if name != "html"}
    with workspace(quarto) as space, ExitStack() as programs:
        wait = programs.enter_context(_converting(space, markdowns, "html" in wanted, cache))
        drawn = draw()
        charts = {name: _shown(document, drawn) for name, document in wanted.items()}
        for name, document in pdfs.items():
            space.write(_for_typst(name, document, charts[name]))
        converted, typesetting = wait(), {}
        for name, document in pdfs.items():
            body = converted.typst[markdowns.index(document.markdown)]
            source = _own("layout.typ").replace("$data$", f"{name}.json").replace("$body$", body)
            typesetting[name] = programs.enter_context(space.typesetting(name, source))
        page = {"html": _as_html(converted.html, wanted["html"], charts["html"])} if "html" in wanted else {}
        return page | {name: result() for name, result in typesetting.items()}


def render_document(document: Document, charts: Charts, formats: Collection[str], quarto: Quarto) -> dict[str, bytes]:
    """Return one document as "html" and as "pdf", where `formats` asks for them."""
    wanted = {name: document for name in ("html", "pdf") if name in formats}
    return render_documents(wanted, lambda: charts, quarto) if wanted else {}
