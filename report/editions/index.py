"""`index.html`, which links every edition, and the catalogue that saves reading every manifest for it."""

import logging
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import msgspec

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.measures import MAIN_VAR
from riskbrief.report.editions.edition import Edition
from riskbrief.report.editions.manifest import Summary
from riskbrief.report.editions.store import INDEX, OVERVIEW, EditionStore, stores_in
from riskbrief.report.errors import RunError
from riskbrief.report.files import locked, replace_file

log = logging.getLogger(__name__)

_CATALOGUE = ".catalogue.json"
CHART_WIDTH, CHART_HEIGHT = 600, 120

Catalogue = dict[str, Summary]  # by edition name, oldest first


def _stored(store: EditionStore) -> Catalogue:
    with suppress(OSError, ValueError, msgspec.DecodeError):
        return msgspec.json.decode((store.folder / _CATALOGUE).read_bytes(), type=Catalogue)
    return {}


def catalogue(store: EditionStore) -> Catalogue:
    """Editions never change, so only the manifests of those not yet in the stored catalogue are read."""
    stored, found = _stored(store), {}
    for name in store.names():
        try:
            found[name] = stored.get(name) or msgspec.convert(
                Edition(store.folder / name).manifest, Summary, from_attributes=True
            )
        except (InputError, RunError) as error:
            log.warning("%s", error)
    return found


def forget_removed(store: EditionStore) -> None:
    """Call it before publishing: the new edition may take the name of one that was moved away."""
    if _stored(store).keys() - set(store.names()):
        (store.folder / _CATALOGUE).unlink(missing_ok=True)


def _chart(editions: Catalogue) -> dict[str, object]:
    """VaR across the newest revisions. Drawn without matplotlib, which a build of numbers alone never loads."""
    var = {each.date: each.headline[MAIN_VAR.name] or 0.0 for each in editions.values()}
    first, last, highest = min(var), max(var), max(var.values()) or 1.0
    span = (last - first).days or 1
    points = [
        (round(CHART_WIDTH * (1 - (last - day).days / span), 1), round(CHART_HEIGHT * (1 - value / highest), 1))
        for day, value in var.items()
    ]
    return {"points": points, "first": first, "last": last, "highest": highest}


def write_index(out: Path) -> None:
    from riskbrief.report.document.jinja import environment

    with locked(out / ".lock"):
        catalogues = {store: editions for store in stores_in(out) if (editions := catalogue(store))}
        series = [
            {"folder": quote(store.folder.name), "editions": list(editions.items())[::-1], "chart": _chart(editions)}
            for store, editions in catalogues.items()
            if not any(each.is_backtest for each in editions.values())
        ]
        backtests = [
            (quote(store.folder.name), name, edition)
            for store, editions in catalogues.items()
            for name, edition in reversed(editions.items())
            if edition.is_backtest
        ]
        template = environment("html").get_template("index.html.j2")
        page = template.render(
            series=series,
            backtests=backtests,
            width=CHART_WIDTH,
            height=CHART_HEIGHT,
            overview=(out / OVERVIEW / "overview.html").exists(),
        )
        replace_file(out / INDEX, page.encode())
        # Last, so that a catalogue that is up to date shows that the page is too.
        for store, editions in catalogues.items():
            if editions != _stored(store):
                replace_file(store.folder / _CATALOGUE, msgspec.json.encode(editions))


def is_indexed(store: EditionStore) -> bool:
    return (store.folder.parent / INDEX).exists() and list(_stored(store)) == store.names()
