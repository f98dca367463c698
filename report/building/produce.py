"""An order in, the files of an edition out. Nothing is written, so this can run on another machine."""

from collections.abc import Collection

import msgspec

from analysis.analyse import analyse
from analysis.context import Context
from analysis.results import Results, all_findings
from analysis.tomorrow import HEADLINE_NUMBERS
from report.building.spreadsheet import table_files
from report.building.workshop import CachingWorkshop
from report.cache import Cache
from report.editions.edition import RESULTS
from report.editions.manifest import FORMAT, MANIFEST, Manifest, sha256
from report.editions.order import Order
from report.folders import cache_folder
from report.quarto.install import Quarto, find_quarto
from report.version import tool_versions

Files = dict[str, bytes]


def _rendered(results: Results, order: Order, formats: Collection[str], quarto: Quarto) -> Files:
    from report.document.compose import compose, printed_chapters
    from report.figures.export import draw_chapter
    from report.quarto.render import render

    charts = {name: svg for each in printed_chapters(results) for name, svg in draw_chapter(results, each).items()}
    documents = render(compose(results, order.overrides, order.logo), lambda: charts, formats, quarto)
    files = {f"figures/{name}.svg": svg.encode() for name, svg in charts.items()}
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
        zone=results.chapters["exceptions"].findings.get("zone"),
        findings=all_findings(results.chapters),
        settings=results.settings,
        tools=tool_versions(quarto and quarto.version),
        files={name: sha256(files[name]) for name in sorted(files)},
    )
    return msgspec.json.format(msgspec.json.encode(manifest)) + b"\n"


def produce(order: Order, formats: Collection[str], named_quarto: str | None, *, cached: bool = True) -> Files:
    workshop = CachingWorkshop(Cache(cache_folder()) if cached else None)
    encoded = msgspec.json.encode(analyse(Context(order.inputs, workshop)))
    results = msgspec.json.decode(encoded, type=Results)  # all that follows reads results.json alone
    files = order.files() | {RESULTS: encoded} | table_files(results)
    quarto = find_quarto(named_quarto) if {"pdf", "html"} & set(formats) else None
    if quarto:
        files |= _rendered(results, order, formats, quarto)
    return files | {MANIFEST: _manifest(order, results, formats, quarto, files)}
