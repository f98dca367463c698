"""One edition's folder, read only through its hashes."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.inputs import Inputs, Previous, previous_of
from riskbrief.analysis.results import Results
from riskbrief.report.editions.manifest import MANIFEST, Manifest, decode_manifest, sha256
from riskbrief.report.editions.request import BOOK, INPUTS, BuildRequest, inputs_from, request_from
from riskbrief.report.errors import RunError

RESULTS = "results.json"
BRIEF = "brief.pdf"
# The file of each format that a build can be asked for.
FORMAT_FILES = {"pdf": "report.pdf", "html": "report.html", "brief": BRIEF, "xlsx": "report.xlsx", "json": RESULTS}
PAGE_ONE = "page_one/parts.json"


def page_one_chart(name: str) -> str:
    return f"page_one/{name}.png"


@dataclass(frozen=True)
class Edition:
    folder: Path

    @property
    def name(self) -> str:
        """The date, with the revision after the first: 2026-11-13, 2026-11-13.r2."""
        return self.folder.name

    def _holds(self, name: str) -> bool:
        """Whether that is an ordinary file, reached through no link. A link could lead out of the edition."""
        path = self.folder / name
        return path.is_file() and path.resolve() == self.folder.resolve() / name

    @cached_property
    def manifest(self) -> Manifest:
        if not self._holds(MANIFEST):
            raise InputError(f"{self.folder} is not an edition: it has no {MANIFEST}")
        return decode_manifest((self.folder / MANIFEST).read_bytes(), self.folder)

    def read(self, name: str) -> bytes:
        """A file's content, which must match its hash."""
        path, expected = self.folder / name, self.manifest.files.get(name)
        if not self._holds(name) or sha256(content := path.read_bytes()) != expected:
            raise RunError(f"{path} is missing or was altered; restore the edition from a backup, or move it away")
        return content

    @cached_property
    def results(self) -> Results:
        return msgspec.json.decode(self.read(RESULTS), type=Results)

    @cached_property
    def inputs(self) -> Inputs:
        return inputs_from(self.read(INPUTS), self.read(BOOK) if BOOK in self.manifest.files else None)

    def request(self) -> BuildRequest:
        return request_from({name: self.read(name) for name in self.manifest.files if name.startswith("inputs/")})

    def as_previous(self) -> Previous:
        return previous_of(self.inputs, self.manifest.headline, self.manifest.findings)

    def damage(self) -> list[str]:
        """Each file that is missing, altered or foreign, in words. Empty when the hashes hold."""
        hashes = self.manifest.files
        paths = (path for path in self.folder.rglob("*") if path.is_symlink() or not path.is_dir())
        names = (path.relative_to(self.folder).as_posix() for path in paths if not path.name.startswith("."))
        found = {name: sha256((self.folder / name).read_bytes()) if self._holds(name) else "" for name in names}
        return [
            f"{name} {'is missing' if name not in found else 'was added' if name not in hashes else 'was altered'}"
            for name in sorted((hashes.keys() | found.keys()) - {MANIFEST})
            if not found.get(name) or hashes.get(name) != found[name]
        ]
