"""Options that several commands share."""

import datetime
from collections.abc import Collection
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from riskbrief.analysis.errors import InputError
from riskbrief.report.config import ConfigFile
from riskbrief.report.editions.edition import FORMAT_FILES, Edition
from riskbrief.report.editions.store import EditionStore, daily_stores_in, is_edition_name, store_of, stores_in
from riskbrief.report.naming import named_series
from riskbrief.report.sources.request import DEMO_BOOK

DEFAULT_OUT = Path("editions")


def iso_date(text: str) -> datetime.date:
    try:
        return datetime.date.fromisoformat(text)
    except ValueError:
        raise BadParameter(f"{text} is not a date of the form 2026-11-13") from None


def parse_formats(text: str, known: Collection[str] = FORMAT_FILES.keys()) -> frozenset[str]:
    formats = frozenset(name.strip().lower() for name in text.split(","))
    if not formats <= set(known):
        raise InputError(f"--formats takes {', '.join(known)}, separated by commas, not {text!r}")
    return formats


Out = Annotated[Path, Option(metavar="DIR", help="Folder of the editions.")]
ConfigPath = Annotated[
    Path | None, Option("--config", metavar="FILE", help="Settings file; riskbrief.toml, if it exists.")
]
WhichSeries = Annotated[str | None, Option(metavar="ID", help="Which series, where there are several.")]
AsOf = Annotated[
    datetime.date | None,
    Option(parser=iso_date, metavar="DATE", help="Use no later close, and take this day for today."),
]
Formats = Annotated[str, Option(metavar="LIST", help=f"Any of {', '.join(FORMAT_FILES)}, separated by commas.")]


def chosen_store(out: Path, file: ConfigFile, series: str | None) -> EditionStore:
    """The series that was named, else the one in the settings, else the only one but the demo's book with editions."""
    if series:
        exact = store_of(out, series)
        return exact if exact.folder.is_dir() else store_of(out, series.upper())
    configured = [store_of(out, config.data.name) for config in named_series(file, out)]
    found = [store for store in configured if store.names()] or daily_stores_in(out) or stores_in(out)
    found = [store for store in found if store.folder.name != DEMO_BOOK] or found
    if len(found) > 1:
        raise InputError(f"{out} holds {', '.join(store.folder.name for store in found)}: choose one with --series")
    return (found or configured)[0]


def chosen_edition(out: Path, file: ConfigFile, series: str | None, wanted: str | None) -> Edition:
    """An edition by date or revision, by folder, or else the latest."""
    if wanted is None or is_edition_name(wanted):
        return chosen_store(out, file, series).find(wanted)
    folder = Path(wanted)
    return Edition(folder.parent / folder.readlink() if folder.is_symlink() else folder)
