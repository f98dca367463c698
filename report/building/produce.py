"""An order in, the files of an edition out. Nothing is written, so this can run on another machine."""

from collections.abc import Collection
from concurrent.futures import Future
from importlib import import_module

import msgspec

from analysis.analyse import analyse
from analysis.context import Context
from analysis.inputs import Inputs
from analysis.results import Chapter, Results, all_findings
from analysis.tomorrow import HEADLINE_NUMBERS
from analysis.workshop import Workshop
from report.building.processes import Crew, usable_cores
from report.building.producers import Files
from report.building.spreadsheet import table_files
from report.building.workshop import CachingWorkshop
from report.cache import Cache
from report.editions.edition import RESULTS
from report.editions.manifest import FORMAT, MANIFEST, Manifest, sha256
from report.editions.order import Order
from report.folders import cache_folder
from report.quarto.install import Quarto, find_quarto
from report.version import tool_versions

# The slowest chapter that needs no forecasts: another process computes it while this one does the rest.
ASIDE = "study"


def _compute_aside(inputs: Inputs) -> Chapter:
    return Context(inputs).chapter(ASIDE)


def _load_matplotlib() -> None:
    import_module("report.figures.export")


def _draw(encoded: bytes, chapters: list[str]) -> dict[str, str]:
    from report.figures.export import draw_chapters

    return draw_chapters(msgspec.json.decode(encoded, type=Results), chapters)


class _SharedContext(Context):
    def __init__(self, inputs: Inputs, workshop: Workshop, aside: Future[Chapter]) -> None:
        super().__init__(inputs, workshop)
        self.aside = aside

    def chapter(self, name: str) -> Chapter:
        return self.aside.result() if name == ASIDE else super().chapter(name)


def _rendered(
    results: Results, encoded: bytes, order: Order, formats: Collection[str], quarto: Quarto, crew: Crew
) -> Files:
    from report.document.compose import compose, printed_chapters
    from report.quarto.render import render

    charts = crew.second.submit(_draw, encoded, printed_chapters(results))
    document = compose(results, order.overrides, order.logo)
    documents = render(document, charts.result, formats, quarto, cores=crew.cores)
    files = {f"figures/{name}.svg": svg.encode() for name, svg in charts.result().items()}
    return files | {f"report.{suffix}": content for suffix, content in documents.items()}


def _manifest(order: Order, results: Results, formats: Collection[str], quarto: Quarto | None, files: Files) -> bytes:
    summary = results.chapters["summary"]
    manifest = Manifest(
        format=FORMAT,
        series=results.series,
        date=results.date,
        target_date=results.target_date,
        fingerprint=order.fingerprint(),
        formats=tuple(sorted({*formats, "json"})),
        demo=results.source.kind == "demo",
        backfilled=results.backfilled,
        stale_days=results.stale_days,
        headline=msgspec.convert({name: summary.values[name] for name in HEADLINE_NUMBERS}, dict[str, float | None]),
        change=msgspec.convert(summary.values["change"], float),
        zone=None if summary.findings["traffic_light"] == "none" else summary.findings["traffic_light"],
        findings=all_findings(results.chapters),
        settings=results.settings,
        tools=tool_versions(quarto and quarto.version),
        files={name: sha256(files[name]) for name in sorted(files)},
    )
    return msgspec.json.format(msgspec.json.encode(manifest)) + b"\n"


def produce(
    order: Order, formats: Collection[str], named_quarto: str | None, *, cached: bool = True, cores: int | None = None
) -> Files:
    renders = bool({"pdf", "html"} & set(formats))
    with Crew(cores or usable_cores()) as crew:
        aside = crew.second.submit(_compute_aside, msgspec.structs.replace(order.inputs, panel=None))
        if renders:
            crew.second.submit(_load_matplotlib)
        workshop = CachingWorkshop(Cache(cache_folder()) if cached else None, crew.map)
        encoded = msgspec.json.encode(analyse(_SharedContext(order.inputs, workshop, aside)))
        results = msgspec.json.decode(encoded, type=Results)  # all that follows reads results.json alone
        quarto = find_quarto(named_quarto) if renders else None
        files = _rendered(results, encoded, order, formats, quarto, crew) if quarto else {}
    files |= order.files() | {RESULTS: encoded} | table_files(results)
    return files | {MANIFEST: _manifest(order, results, formats, quarto, files)}
