"""Check an edition's hashes, rebuild it from `inputs/` alone, and say what any difference comes from.

An edition may come from anybody. Through Quarto, a template or an SVG logo can run programs and read files, so the
pages are rebuilt only if the stored ones are those that the user's own settings name.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import msgspec
from msgspec.structs import replace

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.results import Results, all_findings
from riskbrief.report.building.branding import read_logo, read_overrides
from riskbrief.report.building.executors import usable_cores
from riskbrief.report.building.steps import analyse, edition_files, render
from riskbrief.report.config.schema import ReportConfig
from riskbrief.report.editions.edition import RESULTS, Edition
from riskbrief.report.editions.manifest import MANIFEST, Manifest, decode_manifest
from riskbrief.report.editions.request import BuildRequest, Files
from riskbrief.report.version import release

# Another processor's rounding passes through iterative fits and the networks' training, which magnify it.
LAST_DIGITS = 1e-4
MOST_NAMED = 8


@dataclass(frozen=True)
class Verdict:
    holds: bool
    conclusion: str
    details: list[str]


def _close(old: object, new: object) -> bool:
    if isinstance(old, float) and isinstance(new, float):
        return math.isclose(old, new, rel_tol=LAST_DIGITS, abs_tol=LAST_DIGITS / 100)
    return False


def _differences(old: object, new: object, place: str = "") -> Iterator[str]:
    """The places where two JSON documents differ by more than last digits. What only the new one has is passed over."""
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old:
            yield from _differences(old[name], new.get(name, ...), f"{place}.{name}".lstrip("."))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        if any(any(_differences(*pair, place)) for pair in zip(old, new, strict=True)):
            yield place
    elif not _close(old, new):
        yield place


def _claims(manifest: Manifest) -> object:
    """What a manifest says of the edition, which no hash covers."""
    return {name: value for name, value in msgspec.to_builtins(manifest).items() if name not in ("files", "tools")}


def _few(lines: list[str]) -> list[str]:
    return lines if len(lines) <= MOST_NAMED else [*lines[:MOST_NAMED], f"and {len(lines) - MOST_NAMED} more"]


def _contradictions(edition: Edition) -> list[str]:
    """The manifest's claims that the hashed results do not bear out. This needs no rebuild."""
    manifest, results = edition.manifest, edition.results
    summary = results.chapters["summary"]
    shared = ("series", "date", "target_date", "stale_days", "backfilled", "settings")
    facts = {name: getattr(results, name) for name in shared} | {
        "is_backtest": results.kind == "backtest",
        "demo": results.source.kind == "demo",
        "headline": {name: summary.values.get(name) for name in manifest.headline},
        "change": summary.values.get("change", 0.0),
        "findings": all_findings(results.chapters),
    }
    # The manifests of release 0.1 claim neither of these.
    facts |= {"concerns": tuple(summary.tables["attention"]["concern"])} if manifest.concerns else {}
    facts |= {"limit_used": summary.values.get("limit_used")} if manifest.limit_used else {}
    wrong = [name for name, fact in facts.items() if getattr(manifest, name) != fact]
    wrong += ["zone"] if (manifest.zone or "none") != summary.findings.get("traffic_light") else []
    return [f"manifest.{name} differs from {RESULTS}" for name in wrong]


def _is_trusted(request: BuildRequest, report: ReportConfig) -> bool:
    """Whether each stored template, and the stored logo, has the same bytes as the one that the settings name."""
    with suppress(InputError):  # the settings name a file that cannot be read
        templates = not request.overrides or request.overrides.items() <= read_overrides(report.templates).items()
        return templates and (not request.logo or request.logo == read_logo(report.logo))
    return False


def _rebuild(request: BuildRequest, formats: tuple[str, ...] = (), quarto: str | None = None) -> Files:
    analysis = analyse(request.inputs, usable_cores(), cached=False)
    pages = render(request, analysis, formats, quarto, usable_cores(), cached=False)
    return edition_files(request, formats, analysis, pages)


def _compare(edition: Edition, files: Files, *, whole: bool) -> Verdict:
    """Compare an edition with its rebuild. Unless that is `whole`, the files that it lacks are passed over."""
    stored, rebuilt = edition.manifest, decode_manifest(files[MANIFEST], "the rebuild")
    if not whole:
        tools = {name: version for name, version in stored.tools.items() if name in rebuilt.tools}
        hashes = {
            name: sha for name, sha in stored.files.items() if name in rebuilt.files or name.startswith("tables/")
        }
        stored = replace(stored, formats=rebuilt.formats, tools=tools, files=hashes)
    unequal = sorted(name for name in stored.files | rebuilt.files if stored.files.get(name) != rebuilt.files.get(name))
    if not unequal and _claims(stored) == _claims(rebuilt):
        return Verdict(True, f"verified: the hashes hold, and a rebuild gives the same {len(rebuilt.files)} files", [])

    results = msgspec.json.decode(files[RESULTS], type=Results)
    numbers = [
        *_differences(msgspec.to_builtins(edition.results), msgspec.to_builtins(results), "results"),
        # The fingerprint is of the inputs as one release writes them, and says nothing of the numbers.
        *_differences(_claims(stored), _claims(replace(rebuilt, fingerprint=stored.fingerprint)), "manifest"),
    ]
    tools = {name: version for name, version in stored.tools.items() if rebuilt.tools.get(name) != version}
    details = [
        *(f"{name}: built with {version}, now {rebuilt.tools.get(name, 'absent')}" for name, version in tools.items()),
        *_few([f"{place} differs" for place in numbers]),
        *_few([f"{name} differs in its bytes" for name in unequal]),
    ]
    if not tools:
        return Verdict(False, "altered: the hashes hold, but the same tools rebuild it differently", details)
    cause = "another processor" if tools.keys() == {"processor"} else "other tool versions"
    if numbers:
        return Verdict(False, f"not reproduced: the hashes hold, but with {cause} the numbers differ", details)
    return Verdict(True, f"verified up to last digits: the hashes hold, and with {cause} the numbers agree", details)


def _verify_other_release(edition: Edition, built_by: str) -> Verdict:
    """Another release may compute other numbers from the same inputs, so a difference is no sign of damage."""
    if contradictions := _contradictions(edition):
        return Verdict(False, "altered: the manifest does not match the results", contradictions)
    try:
        verdict = _compare(edition, _rebuild(edition.request()), whole=False)
    except InputError as error:
        verdict = Verdict(False, "", [f"this release refuses its inputs: {error}"])
    if verdict.holds:
        return Verdict(
            True, f"{verdict.conclusion}; the pages, of riskbrief {built_by}, were not rebuilt", verdict.details
        )
    return Verdict(
        True,
        f"intact: the hashes hold, but riskbrief {release()} does not compute the same numbers; "
        f"riskbrief {built_by} built it, and is the release to rebuild it with",
        verdict.details,
    )


def verify(edition: Edition, report: ReportConfig) -> Verdict:
    """`report` is from today's settings, and names the Quarto, the templates and the logo that the user trusts."""
    if damage := edition.damage():
        return Verdict(False, "altered: files do not match the manifest's hashes", damage)
    stored, request = edition.manifest, edition.request()
    if (built_by := stored.tools.get("riskbrief", release())) != release():
        return _verify_other_release(edition, built_by)
    if set(stored.formats) <= {"json"} or _is_trusted(request, report):
        return _compare(edition, _rebuild(request, stored.formats, report.quarto), whole=True)
    verdict = _compare(edition, _rebuild(request), whole=False)
    reason = "its templates or logo are not those that the settings name"
    return Verdict(verdict.holds, f"{verdict.conclusion}; the pages were not rebuilt, as {reason}", verdict.details)
