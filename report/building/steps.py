"""The steps that turn a request into an edition's files. They publish nothing, so they can run on another machine."""

from collections.abc import Collection
from typing import NamedTuple

import msgspec

from riskbrief.analysis.analyse import analyse as compute_results
from riskbrief.analysis.analyse import context_of
from riskbrief.analysis.inputs import Inputs
from riskbrief.analysis.layouts import LAYOUTS
from riskbrief.analysis.measures import HEADLINE_NUMBERS, MAIN_ES, MAIN_VAR
from riskbrief.analysis.results import Results, all_findings
from riskbrief.report.building.executors import local_executor
from riskbrief.report.building.fitter import CachingFitter
from riskbrief.report.building.spreadsheet import table_files
from riskbrief.report.cache import Cache
from riskbrief.report.editions.edition import FORMAT_FILES, PAGE_ONE, RESULTS, page_one_chart
from riskbrief.report.editions.manifest import FORMAT, MANIFEST, Manifest, sha256
from riskbrief.report.editions.request import BuildRequest, Files
from riskbrief.report.folders import cache_folder
from riskbrief.report.version import analysis_tools, rendering_tools

MOST_WORKERS = 8  # fits and charts are short, so more would not repay their start


class Output(NamedTuple):
    """What a step made, and the versions of the tools on the machine that made it."""

    files: Files
    tools: dict[str, str]


def analyse(inputs: Inputs, cores: int = 1, cached: bool = True) -> Output:
    """Compute `results.json` and the tables."""
    with local_executor(min(cores, MOST_WORKERS)) as executor:
        fitter = CachingFitter(Cache(cache_folder()) if cached else None, executor)
        results = compute_results(context_of(inputs, fitter))
    return Output({RESULTS: msgspec.json.encode(results)} | table_files(results), analysis_tools())


def render(
    request: BuildRequest, analysis: Output, formats: Collection[str], named_quarto: str | None, cores: int = 1
) -> Output:
    """Make the documents that `formats` asks for, their charts, and a copy of page one as parts."""
    if not (printed := {"pdf", "html", "brief"} & set(formats)):
        return Output({}, {})
    # A build of the numbers alone loads neither Jinja nor matplotlib.
    from riskbrief.report.document.compose import compose, printed_chapters
    from riskbrief.report.document.model import Chart
    from riskbrief.report.figures.export import draw_encoded
    from riskbrief.report.quarto.install import find_quarto
    from riskbrief.report.quarto.render import render_document

    quarto, encoded = find_quarto(named_quarto), analysis.files[RESULTS]
    results = msgspec.json.decode(encoded, type=Results)
    only_brief = printed == {"brief"}
    document = compose(results, request.overrides, request.logo, brief=only_brief)
    chapters = LAYOUTS[results.kind].page_one if only_brief else printed_chapters(results)
    # Page one's copy is read mostly on phones, so it gets the narrow form of a chart that has one.
    as_png = {part.narrow or part.name: part.name for part in document.page_one if isinstance(part, Chart)}
    with local_executor(min(cores, MOST_WORKERS)) as executor:
        drawn = list(executor.map(draw_encoded, [(encoded, name, set(as_png)) for name in chapters]))
    charts = {name: svg for svgs, _ in drawn for name, svg in svgs.items()}
    documents = render_document(document, charts, formats, quarto, cores)

    if "brief" in printed:
        brief = compose(results, request.overrides, request.logo, brief=True)
        documents["brief"] = render_document(brief, charts, ["pdf"], quarto)["pdf"]

    files = {FORMAT_FILES[name]: content for name, content in documents.items()}
    files |= {f"figures/{name}.svg": svg.encode() for name, svg in charts.items()}
    files |= {page_one_chart(as_png[name]): png for _, pngs in drawn for name, png in pngs.items()}
    return Output(files | {PAGE_ONE: msgspec.json.encode(document.page_one)}, rendering_tools(quarto.version))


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
        headline=msgspec.convert({name: summary.values[name] for name in HEADLINE_NUMBERS}, dict[str, float | None]),
        change=msgspec.convert(summary.values["change"], float),
        zone=None if summary.findings["traffic_light"] == "none" else summary.findings["traffic_light"],
        concerns=tuple(summary.tables["attention"]["concern"]),
        limit_used=msgspec.convert(summary.values["limit_used"], float | None),
        currency=msgspec.convert(summary.values.get("currency"), str | None),
        var_of_nav=summary.tables["headline"].row(measure=MAIN_VAR.name).get("of_nav"),
        es_of_nav=summary.tables["headline"].row(measure=MAIN_ES.name).get("of_nav"),
        issued_earlier=request.inputs.issued_earlier is not None,
        findings=all_findings(results.chapters),
        settings=results.settings,
        tools={name: version for output in outputs for name, version in output.tools.items()},
        files={name: sha256(files[name]) for name in sorted(files)},
    )
    return files | {MANIFEST: msgspec.json.format(msgspec.json.encode(manifest)) + b"\n"}
