"""One run of `build` or `backfill` over every series in the settings."""

import datetime
import logging
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from analysis.errors import InputError
from report.building.build import Builder, Built
from report.cache import Cache
from report.config import Config, ConfigFile
from report.delivery.operator import after_build
from report.editions.index import is_indexed, write_index
from report.editions.shelf import shelf_of
from report.editions.status import headline_line
from report.errors import EXPECTED, Exit, describe, exit_status, worst
from report.folders import cache_folder
from report.formats import counted
from report.sources.load import Fred, Loaded
from report.terminal import track

log = logging.getLogger(__name__)

MOST_CAUGHT_UP = 10


@dataclass(frozen=True)
class Outcome:
    config: Config
    status: Exit
    problem: str | None = None


def _announce(built: Built) -> None:
    edition = built.edition
    if not built.new:
        log.info("%s: nothing has changed since the edition %s", edition.manifest.series, edition.name)
    shown = [name for name in ("report.pdf", "report.html", "results.json") if name in edition.manifest.files]
    print(headline_line(edition.manifest), *(edition.folder / name for name in shown), sep="\n  ", flush=True)


def _backfill(builder: Builder, loaded: Loaded, days: list[datetime.date]) -> None:
    for day in track(days, len(days), f"Backfilling {builder.config.data.name}"):
        builder.build(loaded, day, backfill=True)


def _catch_up(builder: Builder, loaded: Loaded, as_of: datetime.date | None) -> None:
    if latest := shelf_of(builder.out, builder.config.data.name).latest():
        missed = builder.missed(loaded, latest.manifest.date, as_of or datetime.date.max)[:-1]
        if len(missed) > MOST_CAUGHT_UP:
            log.warning("catching up on the last %d missed days; `riskbrief backfill` builds the rest", MOST_CAUGHT_UP)
        _backfill(builder, loaded, missed[-MOST_CAUGHT_UP:])


@dataclass(frozen=True)
class Run:
    file: ConfigFile
    flags: dict[str, object]  # settings under [data] from the command line
    out: Path
    formats: frozenset[str]
    scheduler: str | None = None

    @cached_property
    def configs(self) -> list[Config]:
        return self.file.series(**self.flags)

    @cached_property
    def fred(self) -> Fred:
        return Fred(self.configs[0].fred)

    def build(self, as_of: datetime.date | None, *, catch_up: bool = False) -> Exit:
        def build_one(builder: Builder) -> str | None:
            loaded = builder.load(self.fred, as_of)
            if catch_up:
                _catch_up(builder, loaded, as_of)
            built = builder.build(loaded, as_of)
            _announce(built)
            if not built.stale_days:
                return None
            behind = counted(built.stale_days, "trading day")
            return f"FRED's data is stale: its last close, of {built.edition.manifest.date}, is {behind} behind"

        outcomes = self._each(build_one)
        after_build(self.file, self.out, as_of, outcomes)
        return _worst(outcomes)

    def backfill(self, first: datetime.date, last: datetime.date) -> Exit:
        def backfill_one(builder: Builder) -> None:
            loaded = builder.load(self.fred, last)
            dates = loaded.closes.prices.dates
            if not any(first <= day <= last for day in dates):
                raise InputError(f"there is no close from {first} to {last}; they run from {dates[0]} to {dates[-1]}")
            days = builder.missed(loaded, first, last)
            _backfill(builder, loaded, days)
            name = builder.config.data.name
            print(f"{name}: backfilled {counted(len(days), 'edition')} in {shelf_of(self.out, name).folder}")

        return _worst(self._each(backfill_one))

    def _each(self, work: Callable[[Builder], str | None]) -> list[Outcome]:
        """Do the work for every series. It returns a message if the data is stale."""
        outcomes = [self._attempt(work, config) for config in self.configs]
        shelves = [shelf_of(self.out, config.data.name) for config in self.configs]
        if not all(is_indexed(shelf) for shelf in shelves if shelf.names()):
            write_index(self.out)
            Cache(cache_folder()).prune()
        return outcomes

    def _attempt(self, work: Callable[[Builder], str | None], config: Config) -> Outcome:
        try:
            stale = work(Builder(config, self.out, self.formats))
            outcome = Outcome(config, Exit.STALE if stale else Exit.DONE, stale)
        except Exception as error:  # one bad series does not stop the others
            if not isinstance(error, EXPECTED):
                traceback.print_exc()
            outcome = Outcome(config, exit_status(error), describe(error))
        if outcome.problem:
            log.error("%s%s", f"{config.data.name}: " if len(self.configs) > 1 else "", outcome.problem)
        return outcome


def _worst(outcomes: list[Outcome]) -> Exit:
    return worst(outcome.status for outcome in outcomes)
