"""A request in, the files of an edition out. Nothing is written, so this can run on another machine."""

import traceback
from collections.abc import Collection, Sequence
from contextlib import suppress

import msgspec

from riskbrief.analysis.measures import HEADLINE_NUMBERS
from riskbrief.analysis.results import Results, all_findings
from riskbrief.report.building.draft import Draft, draft
from riskbrief.report.building.processes import Crew, usable_cores
from riskbrief.report.building.spreadsheet import table_files
from riskbrief.report.cache import Cache
from riskbrief.report.editions.edition import RESULTS
from riskbrief.report.editions.manifest import FORMAT, MANIFEST, Manifest, sha256
from riskbrief.report.editions.request import BuildRequest, Files
from riskbrief.report.folders import cache_folder
from riskbrief.report.quarto.install import Quarto, find_quarto
from riskbrief.report.version import tool_versions

_PRINTED = {"pdf", "html"}


def _manifest(
    request: BuildRequest, results: Results, formats: Collection[str], quarto: Quarto | None, files: Files
) -> bytes:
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
        issued_earlier=request.inputs.issued_earlier is not None,
        findings=all_findings(results.chapters),
        settings=results.settings,
        tools=tool_versions(quarto and quarto.version),
        files={name: sha256(files[name]) for name in sorted(files)},
    )
    return msgspec.json.format(msgspec.json.encode(manifest)) + b"\n"


def _finish(drafts: Sequence[Draft], formats: Collection[str], named_quarto: str | None, cores: int) -> list[Files]:
    made = [each.request.files() | {RESULTS: each.encoded} | table_files(each.results) for each in drafts]
    quarto = None
    if printables := [each.printable for each in drafts if each.printable]:
        from riskbrief.report.quarto.render import render_all

        quarto = find_quarto(named_quarto)
        for files, printable, rendered in zip(
            made, printables, render_all(printables, formats, quarto, cores), strict=True
        ):
            files |= {f"figures/{name}.svg": svg.encode() for name, svg in printable.charts().items()}
            files |= {f"report.{suffix}": content for suffix, content in rendered.items()}
    return [
        files | {MANIFEST: _manifest(each.request, each.results, formats, quarto, files)}
        for each, files in zip(drafts, made, strict=True)
    ]


def produce(
    request: BuildRequest,
    formats: Collection[str],
    named_quarto: str | None,
    *,
    cached: bool = True,
    cores: int | None = None,
) -> Files:
    with Crew(cores or usable_cores()) as crew:
        drafted = draft(request, crew, Cache(cache_folder()) if cached else None, printed=bool(_PRINTED & set(formats)))
        return _finish([drafted], formats, named_quarto, crew.cores)[0]


def produce_batch(jobs: Sequence[tuple[BuildRequest, frozenset[str], str | None]]) -> list[Files | Exception]:
    """On one core, with one run of Quarto. If anything fails, each is made alone, to find which."""
    _, formats, quarto = jobs[0]
    if len(jobs) > 1 and all(job[1:] == (formats, quarto) for job in jobs):
        with suppress(Exception), Crew(1) as crew:
            drafts = [draft(job[0], crew, Cache(cache_folder()), printed=bool(_PRINTED & formats)) for job in jobs]
            return [*_finish(drafts, formats, quarto, 1)]
    return [_alone(*job) for job in jobs]


def _alone(request: BuildRequest, formats: frozenset[str], quarto: str | None) -> Files | Exception:
    try:
        return produce(request, formats, quarto, cores=1)
    except Exception as error:
        error.add_note(traceback.format_exc())  # which would not survive the way back to the main process
        return error
