"""`index.html`, with each series' present state, and a page for each month that links its editions and diffs.

A day's run writes the index and one month's page, so its cost does not grow with the archive.
"""

import logging
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import msgspec

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.measures import MAIN_ES, MAIN_VAR
from riskbrief.analysis.position import money_lost
from riskbrief.report.editions.edition import FORMAT_FILES, Edition
from riskbrief.report.editions.manifest import Manifest, sha256
from riskbrief.report.editions.store import DIFFS, INDEX, OVERVIEW, EditionStore, stores_in
from riskbrief.report.errors import RunError
from riskbrief.report.files import locked, replace_file

log = logging.getLogger(__name__)

MONTHS = "months"  # within a store
STYLE = "_months.css"  # beside the index: each page would otherwise hold the typeface
RECENT = 30  # editions of each series on the index itself
CHART_WIDTH, CHART_HEIGHT = 300, 50
_WRITTEN = ".written.json"  # a digest of what each month's page lists


class Loss(NamedTuple):
    share: float | None  # of the position's value, or of a book's net asset value
    money: float | None


class Entry(NamedTuple):
    """One edition, as the pages list it. Its links start from the store."""

    name: str
    manifest: Manifest
    var: Loss
    es: Loss
    currency: str
    files: dict[str, str]  # by format
    diffs: list[tuple[str, dict[str, str]]]  # the edition compared with, and the files by format


def manifests(store: EditionStore, names: Iterable[str]) -> dict[str, Manifest]:
    """A damaged edition is reported and left out, so that it does not hide the others."""
    found = {}
    for name in names:
        try:
            found[name] = Edition(store.folder / name).manifest
        except (InputError, RunError) as error:
            log.warning("%s", error)
    return found


def _loss(manifest: Manifest, measure: str, of_nav: float | None) -> Loss:
    loss, position = manifest.headline.get(measure), manifest.settings.report.position
    if loss is None or manifest.currency is not None:
        return Loss(of_nav, loss)
    return Loss(of_nav, money_lost(loss, position) if position else None)


def _listed(folder: Path) -> list[str]:
    return sorted(os.listdir(folder)) if folder.is_dir() else []  # noqa: PTH208 - thousands of Paths are slow


def _diffs(store: EditionStore) -> dict[str, list[str]]:
    """Return the diffs' folders, by the new edition of each."""
    found: dict[str, list[str]] = {}
    for name in _listed(store.folder / DIFFS):
        found.setdefault(name.rpartition("_")[2], []).append(name)
    return found


def _entries(store: EditionStore, names: Sequence[str], diffs: dict[str, list[str]]) -> list[Entry]:
    def diff(folder: str) -> tuple[str, dict[str, str]]:
        kinds = [kind for kind in ("html", "pdf", "json") if (store.folder / DIFFS / folder / f"diff.{kind}").exists()]
        links = {kind: f"{DIFFS}/{quote(folder)}/diff.{kind}" for kind in kinds}
        return folder.rpartition("_")[0].replace("_", " "), links

    return [
        Entry(
            name=name,
            manifest=each,
            var=_loss(each, MAIN_VAR.name, each.var_of_nav),
            es=_loss(each, MAIN_ES.name, each.es_of_nav),
            currency=each.settings.report.currency if each.currency is None else each.currency,
            files={kind: f"{name}/{file}" for kind, file in FORMAT_FILES.items() if file in each.files},
            diffs=[found for found in map(diff, reversed(diffs.get(name, []))) if found[1]],
        )
        for name, each in manifests(store, reversed(names)).items()
    ]


def _chart(entries: Sequence[Entry]) -> dict[str, object] | None:
    """VaR across the newest revisions. Drawn without matplotlib, which a build of numbers alone never loads."""
    is_book = entries[0].manifest.currency is not None
    var = {each.manifest.date: (each.var.money if is_book else each.var.share) or 0.0 for each in reversed(entries)}
    first, last, highest = min(var), max(var), max(var.values())
    if first == last or highest <= 0:
        return None
    points = [
        (round(CHART_WIDTH * ((day - first) / (last - first)), 1), round(CHART_HEIGHT * (1 - value / highest), 1))
        for day, value in var.items()
    ]
    top = Loss(None, highest) if is_book else Loss(highest, None)
    return {"points": points, "first": first, "last": last, "highest": top, "size": (CHART_WIDTH, CHART_HEIGHT)}


class _Archive:
    """A store's editions and diffs by month, and which months' pages are behind. It reads no edition."""

    def __init__(self, store: EditionStore) -> None:
        self.store, self.folder = store, store.folder / MONTHS
        self.names, self.diffs = store.names(), _diffs(store)
        self.months = {month: list(names) for month, names in groupby(self.names, lambda name: name[:7])}
        self.digests = {
            month: sha256(msgspec.json.encode([names, [*map(self.diffs.get, names)]]))[:16]
            for month, names in self.months.items()
        }
        pages, written = set(_listed(self.folder)), {}
        with suppress(OSError, ValueError, msgspec.DecodeError):
            written = msgspec.json.decode((self.folder / _WRITTEN).read_bytes(), type=dict[str, str])
        self.behind = [
            month
            for month in {**written, **self.digests}
            if written.get(month) != self.digests.get(month) or f"{month}.html" not in pages
        ]


def forget_month(store: EditionStore, name: str) -> None:
    """Have that edition's month written again. Names alone do not show that an edition or a diff was replaced."""
    (store.folder / MONTHS / f"{name[:7]}.html").unlink(missing_ok=True)


def is_indexed(store: EditionStore) -> bool:
    return (store.folder.parent / INDEX).exists() and not _Archive(store).behind


def _present(archive: _Archive) -> dict[str, Any] | None:
    if not (entries := _entries(archive.store, archive.names[-RECENT:], archive.diffs)):
        return None
    return {
        "folder": quote(archive.store.folder.name),
        "entries": entries,
        "now": entries[0],
        "unreadable": archive.names[-1] if entries[0].name != archive.names[-1] else None,
        "chart": _chart(entries),
        "years": [(year, list(months)) for year, months in groupby(archive.months, lambda month: month[:4])][::-1],
    }


def write_index(out: Path) -> None:
    from riskbrief.report.document.jinja import environment
    from riskbrief.report.document.typeface import faces_for

    pages: Any = environment("html").get_template("index.html.j2").module
    with locked(out / ".lock"):
        archives = [_Archive(store) for store in stores_in(out)]
        series = [found for found in map(_present, archives) if found]
        faces = faces_for("".join(each["now"].manifest.series + each["now"].currency for each in series))
        overview = (out / OVERVIEW / "overview.html").exists()
        replace_file(out / INDEX, pages.index(series, faces, overview).encode())
        replace_file(out / STYLE, pages.style(faces).encode())
        # Last, so that months that are up to date show that the index is too.
        for archive in (each for each in archives if each.behind):
            archive.folder.mkdir(exist_ok=True)
            for month in (each for each in archive.behind if each in archive.months):
                entries = _entries(archive.store, archive.months[month], archive.diffs)
                replace_file(archive.folder / f"{month}.html", pages.month_page(month, entries, STYLE).encode())
            replace_file(archive.folder / _WRITTEN, msgspec.json.encode(archive.digests))
