"""The steps that turn a request into an edition's files. They publish nothing, so they can run on another machine."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from riskbrief.analysis.analyse import analyse as compute_results
from riskbrief.analysis.analyse import context_of
from riskbrief.analysis.inputs import Inputs
from riskbrief.analysis.layouts import LAYOUTS
from riskbrief.analysis.measures import HEADLINE_NUMBERS, MAIN_ES, MAIN_VAR
from riskbrief.analysis.results import Chapter, Results, all_findings, as_stored
from riskbrief.report.building.executors import local_executor
from riskbrief.report.building.fitter import CachingFitter
from riskbrief.report.building.spreadsheet import table_files
from riskbrief.report.cache import Cache
from riskbrief.report.editions.edition import FORMAT_FILES, PAGE_ONE, RESULTS, page_one_chart
from riskbrief.report.editions.manifest import FORMAT, MANIFEST, Manifest, sha256
from riskbrief.report.editions.request import BuildRequest, Files
from riskbrief.report.folders import cache_folder
from riskbrief.report.version import analysis_tools, rendering_tools, workbook_tools

MOST_WORKERS = 8  # fits and charts are short, so more would not repay their start

Charts = dict[str, str]  # SVG text by name


class Output(NamedTuple):
    """What a step made, and the versions of the tools on the machine that made it."""

    files: Files
    tools: dict[str, str]


def _study(inputs: Inputs) -> Chapter:
    return context_of(inputs).chapter("study")


def analyse(inputs: Inputs, cores: int = 1, cached: bool = True) -> Output:
    """Compute `results.json` and the tables."""
    with local_executor(min(cores, MOST_WORKERS)) as executor:
        fitter = CachingFitter(Cache(cache_folder()) if cached else None, executor)
        context = context_of(inputs, fitter)
        if "study" in LAYOUTS[context.kind].chapters:  # the slowest chapter, and it shares no work with the others
            context.started["study"] = executor.start(_study, inputs)
        results = compute_results(context)
    return Output({RESULTS: msgspec.json.encode(as_stored(results))} | table_files(results), analysis_tools())


def _draw(results: Results, chapters: Sequence[str], page_one: Mapping[str, str], cores: int) -> tuple[Charts, Files]:
    """Return the chapters' charts for the documents, and as an edition's files. `page_one` names its PNGs by chart."""
    from riskbrief.report.figures.export import draw_chapters, picture_of

    workers = max(1, min(cores - 1, MOST_WORKERS))  # Quarto has a core meanwhile
    with local_executor(workers) as executor:
        shares = [(results, chapters[first::workers], set(page_one)) for first in range(workers)]
        drawn = list(executor.map(draw_chapters, shares))
    charts = {name: svg for svgs, _ in drawn for name, svg in svgs.items()}
    files = {f"figures/{name}.svg": picture_of(svg).encode() for name, svg in charts.items()}
    return charts, files | {page_one_chart(page_one[name]): png for _, pngs in drawn for name, png in pngs.items()}


def render(
    request: BuildRequest,
    analysis: Output,
    formats: Collection[str],
    named_quarto: str | None,
    cores: int = 1,
    cached: bool = True,
) -> Output:
    """Make the files that `formats` asks for, besides the results."""
    pages = _pages(request, analysis, formats, named_quarto, cores, cached)
    if "xlsx" not in formats:
        return pages
    from riskbrief.report.workbook.sheets import workbook

    content = workbook(msgspec.json.decode(analysis.files[RESULTS], type=Results), request.overrides)
    return Output(pages.files | {FORMAT_FILES["xlsx"]: content}, pages.tools | workbook_tools())


def _pages(
    request: BuildRequest,
    analysis: Output,
    formats: Collection[str],
    named_quarto: str | None,
    cores: int,
    cached: bool,
) -> Output:
    """Make the PDFs and the HTML that `formats` asks for, their charts, and a copy of page one as parts."""
    if not (printed := {"pdf", "html", "brief"} & set(formats)):
        return Output({}, {})
    # A build of the numbers alone loads neither Jinja nor matplotlib.
    from riskbrief.report.document.compose import compose, printed_chapters
    from riskbrief.report.document.model import Chart
    from riskbrief.report.quarto.install import find_quarto
    from riskbrief.report.quarto.render import render_documents

    quarto, results = find_quarto(named_quarto), msgspec.json.decode(analysis.files[RESULTS], type=Results)
    only_brief = printed == {"brief"}
    document = compose(results, request.overrides, request.logo, brief=only_brief)
    wanted = dict.fromkeys(sorted(printed), document)
    if "brief" in printed and not only_brief:
        wanted["brief"] = compose(results, request.overrides, request.logo, brief=True)
    chapters = LAYOUTS[results.kind].page_one if only_brief else printed_chapters(results)
    # Page one's copy is read mostly on phones, so it gets the narrow form of a chart that has one.
    as_png = {part.narrow or part.name: part.name for part in document.page_one if isinstance(part, Chart)}
    files: Files = {}

    def draw() -> Charts:
        charts, pictures = _draw(results, chapters, as_png, cores)
        files.update(pictures)
        return charts

    # The brief's numbers are in its parts, so its Markdown seldom changes. A user's template could include any file.
    cache = Cache(cache_folder()) if cached and only_brief and not request.overrides else None
    files |= {FORMAT_FILES[name]: content for name, content in render_documents(wanted, draw, quarto, cache).items()}
    return Output(files | {PAGE_ONE: msgspec.json.encode(document.page_one)}, rendering_tools(quarto.version))


def _forecast_numbers(summary: Chapter) -> dict[str, Any]:
    return {
        "headline": msgspec.convert({name: summary.values[name] for name in HEADLINE_NUMBERS}, dict[str, float | None]),
        "change": msgspec.convert(summary.values["change"], float),
        "limit_used": msgspec.convert(summary.values["limit_used"], float | None),
        "currency": msgspec.convert(summary.values.get("currency"), str | None),
        "var_of_nav": summary.tables["headline"].row(measure=MAIN_VAR.name).get("of_nav"),
        "es_of_nav": summary.tables["headline"].row(measure=MAIN_ES.name).get("of_nav"),
    }


def _backtest_numbers(summary: Chapter) -> dict[str, Any]:
    count = {name: summary.values[name] for name in ("confidence", "recent_days", "recent_exceptions")}
    return {"headline": msgspec.convert(count, dict[str, float | None]), "is_backtest": True}


def edition_files(request: BuildRequest, formats: Collection[str], *outputs: Output) -> Files:
    """Put the request and the steps' files together, and add their manifest."""
    files = request.files() | {name: content for output in outputs for name, content in output.files.items()}
    results = msgspec.json.decode(files[RESULTS], type=Results)
    summary = results.chapters["summary"]
    manifest = Manifest(
        format=FORMAT,
        series=results.series,
        date=results.date,
        target_date=results.target_date,
        fingerprint=request.fingerprint(),
        formats=tuple(sorted({*formats, "json"})),
        demo=results.source.kind == "demo",
        backfilled=results.backfilled,
        stale_days=results.stale_days,
        zone=None if summary.findings["traffic_light"] == "none" else summary.findings["traffic_light"],
        concerns=tuple(summary.tables["attention"]["concern"]),
        **(_backtest_numbers if results.kind == "backtest" else _forecast_numbers)(summary),
        issued_earlier=request.inputs.issued_earlier is not None,
        findings=all_findings(results.chapters),
        settings=results.settings,
        tools={name: version for output in outputs for name, version in output.tools.items()},
        files={name: sha256(files[name]) for name in sorted(files)},
    )
    return files | {MANIFEST: msgspec.json.format(msgspec.json.encode(manifest)) + b"\n"}
