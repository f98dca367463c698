"""Prove an edition: check its hashes, rebuild it from `inputs/` alone, and say what any difference comes from."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import msgspec
from msgspec.structs import replace

from riskbrief.analysis.results import Results
from riskbrief.report.building.produce import produce
from riskbrief.report.editions.edition import RESULTS, Edition
from riskbrief.report.editions.manifest import MANIFEST, Manifest, decode_manifest, sha256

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


def verify(edition: Edition, quarto: str | None = None) -> Verdict:
    if damage := edition.damage():
        return Verdict(False, "altered: files do not match the manifest's hashes", damage)
    stored = edition.manifest
    files = produce(edition.request(), stored.formats, quarto, cached=False)
    rebuilt = decode_manifest(files.pop(MANIFEST), "the rebuild")
    hashes = {name: sha256(content) for name, content in files.items()}
    unequal = sorted(name for name in stored.files | hashes if stored.files.get(name) != hashes.get(name))
    if not unequal and _claims(stored) == _claims(rebuilt):
        return Verdict(True, f"verified: the hashes hold, and a rebuild gives the same {len(files)} files", [])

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
