"""Two editions, and the diff between them."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from riskbrief.analysis.changes.compare import Diff, Side, compare
from riskbrief.report.building.fitter import CachingFitter
from riskbrief.report.cache import Cache
from riskbrief.report.editions.edition import Edition
from riskbrief.report.editions.request import BOOK, INPUTS
from riskbrief.report.editions.store import DIFFS, folder_name, store_of
from riskbrief.report.folders import cache_folder

# They touch no number, and a build of JSON alone has none.
_RENDERING = ("matplotlib", "jinja2", "fonttools", "quarto")


def _side(edition: Edition) -> Side:
    manifest = edition.manifest
    tools = {name: version for name, version in manifest.tools.items() if name not in _RENDERING}
    own = {
        name: sha[:16]
        for name, sha in manifest.files.items()
        if name.startswith("inputs/") and name not in (INPUTS, BOOK)
    }
    return Side(edition.folder.resolve().name, edition.inputs, edition.results, tools | own)


@dataclass(frozen=True)
class Pair:
    old: Edition
    new: Edition

    @cached_property
    def diff(self) -> Diff:
        return compare(_side(self.old), _side(self.new), CachingFitter(Cache(cache_folder())))

    def folder_in(self, out: Path) -> Path:
        """Beside the new edition's neighbours: an edition's own folder never changes."""
        old, new = self.diff.old, self.diff.new
        other_series = "" if old.series == new.series else f"{folder_name(old.series)}_"
        return store_of(out, new.series).folder / DIFFS / f"{other_series}{old.name}_{new.name}"
