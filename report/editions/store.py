"""The editions of one series: finding them, and adding one so that it appears whole or not at all."""

import datetime
import os
import re
import shutil
from collections.abc import Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from riskbrief.analysis.errors import InputError
from riskbrief.report.editions.edition import Edition
from riskbrief.report.editions.manifest import sha256
from riskbrief.report.errors import RunError
from riskbrief.report.files import locked, sync_folder, write_durably

LATEST, DIFFS = "latest", "diffs"  # within a store
INDEX, OVERVIEW = "index.html", "_overview"  # beside the stores
_NAME = re.compile(r"(\d{4}-\d\d-\d\d)(?:\.r([1-9]\d*))?")


def folder_name(series: str) -> str:
    """The series' name, where that is safe as a folder. Names that start with "_" are kept for riskbrief's own use."""
    if re.fullmatch(r"[^\W_][\w-]*(\.[\w-]+)*", series) and len(series.encode()) <= 100 and series != INDEX:
        return series
    letters = re.sub(r"[^A-Za-z0-9]+", "-", series).strip("-")[:40] or "series"
    return f"{letters}-{sha256(series.encode())[:8]}"


def is_edition_name(text: str) -> bool:
    return text == LATEST or _NAME.fullmatch(text) is not None


def revision_of(name: str) -> int:
    return int(name.partition(".r")[2] or 1)


@lru_cache(maxsize=8)
def _in_order(listed: tuple[str, ...]) -> tuple[str, ...]:
    """A build lists its store some thirty times, to see what other runs have added. The order is worked out once."""
    return tuple(sorted(filter(_NAME.fullmatch, listed), key=lambda name: (name[:10], revision_of(name))))


@dataclass(frozen=True)
class EditionStore:
    folder: Path

    def names(self) -> list[str]:
        """Every edition, by date and then by revision."""
        found = os.listdir(self.folder) if self.folder.is_dir() else []  # noqa: PTH208 - thousands of Paths are slow
        return list(_in_order(tuple(found)))

    def latest(self) -> Edition | None:
        names = self.names()
        return Edition(self.folder / names[-1]) if names else None

    def holds_backtests(self) -> bool:
        """Whether its editions validate somebody else's forecasts. They are no part of the daily job."""
        with suppress(InputError, RunError):  # whoever goes on to use a damaged edition reports it
            return (latest := self.latest()) is not None and latest.manifest.is_backtest
        return False

    def on(self, date: datetime.date, *, issued: bool = False) -> Edition | None:
        """The newest revision for a close, or the one whose forecast was issued."""
        found = (Edition(self.folder / name) for name in reversed(self.names()) if name.startswith(str(date)))
        return next((edition for edition in found if not issued or edition.manifest.issued), None)

    def last_before(self, date: datetime.date, *, issued: bool = False) -> Edition | None:
        earlier = (Edition(self.folder / name) for name in reversed(self.names()) if name[:10] < str(date))
        return next((edition for edition in earlier if not issued or edition.manifest.issued), None)

    def find(self, wanted: str | None) -> Edition:
        """An edition by date (its newest revision), by revision (2026-11-13.r1), or else the latest."""
        names = self.names()
        if not names:
            raise InputError(f"there is no edition in {self.folder}; `riskbrief build` makes one")
        matches = [name for name in names if wanted in (None, LATEST, name[:10], f"{name[:10]}.r{revision_of(name)}")]
        if not matches:
            raise InputError(f"{self.folder} has no edition {wanted}; they run from {names[0]} to {names[-1]}")
        return Edition(self.folder / matches[-1])

    def lock(self) -> AbstractContextManager[None]:
        return locked(self.folder / ".lock")

    def publish(self, date: datetime.date, files: Mapping[str, bytes]) -> Edition:
        """Add the files as the next revision for a close. The caller holds the lock."""
        last = self.on(date)
        folder = self.folder / (f"{date}.r{revision_of(last.name) + 1}" if last else str(date))
        draft = self.folder / ".draft"
        shutil.rmtree(draft, ignore_errors=True)  # left by a run that was killed
        try:
            folders = sorted({(draft / name).parent for name in files})
            for each in folders:
                each.mkdir(parents=True, exist_ok=True)
            for name, content in files.items():
                write_durably(draft / name, content)
            for each in folders:
                sync_folder(each)
            draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        sync_folder(self.folder)
        self.point_latest()
        return Edition(folder)

    def latest_is_right(self) -> bool:
        link = self.folder / LATEST
        return link.is_symlink() and [str(link.readlink())] == self.names()[-1:]

    def point_latest(self) -> None:
        """The caller holds the lock."""
        if self.latest_is_right():
            return
        link, draft = self.folder / LATEST, self.folder / ".latest.draft"
        if link.is_dir() and not link.is_symlink():
            # A tool that follows links has made a copy of it. It is put aside, since it might hold something else.
            link.rename(self.folder / f".latest-copy-{self.names()[-1]}")
        draft.unlink(missing_ok=True)
        draft.symlink_to(self.names()[-1])
        draft.replace(link)


def store_of(out: Path, series: str) -> EditionStore:
    return EditionStore(out / folder_name(series))


def stores_in(out: Path) -> list[EditionStore]:
    found = map(EditionStore, sorted(out.iterdir()) if out.is_dir() else [])
    return [store for store in found if not store.folder.name.startswith(("_", ".")) and store.names()]


def daily_stores_in(out: Path) -> list[EditionStore]:
    return [store for store in stores_in(out) if not store.holds_backtests()]
