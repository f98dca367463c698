"""One run of `build` or `backfill` over every series in the settings."""

import datetime
import logging
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from msgspec.structs import replace

from riskbrief.analysis.errors import InputError
from riskbrief.report.building.build import Builder, Built
from riskbrief.report.building.overview import write_overview
from riskbrief.report.building.producers import producing
from riskbrief.report.cache import Cache
from riskbrief.report.config import Config, ConfigFile
from riskbrief.report.delivery.operator import after_build
from riskbrief.report.editions.edition import Edition
from riskbrief.report.editions.index import is_indexed, write_index
from riskbrief.report.editions.status import doubts_of, headline_line, staleness
from riskbrief.report.editions.store import store_of
from riskbrief.report.errors import EXPECTED, Exit, diagnose, exit_status, worst
from riskbrief.report.folders import cache_folder
from riskbrief.report.formats import counted
from riskbrief.report.naming import as_continuation, named_series
from riskbrief.report.sources.fred import Fred
from riskbrief.report.sources.series import Loaded
from riskbrief.report.terminal import track

log = logging.getLogger(__name__)

MOST_CAUGHT_UP = 10


@dataclass(frozen=True)
class Outcome:
    config: Config
    status: Exit
    problem: str | None = None
    edition: Edition | None = None
    stale: str | None = None


def _show(line: str, paths: list[Path]) -> None:
    # One write, so that the lines of series built at once do not mix.
    print("\n  ".join([line, *map(str, paths)]) + "\n", end="", flush=True)


def _announce(built: Built) -> None:
    edition = built.edition
    if not built.new:
        log.info("%s: nothing has changed since the edition %s", edition.manifest.series, edition.name)
    shown = [name for name in ("report.pdf", "report.html", "results.json") if name in edition.manifest.files]
    _show(headline_line(edition.manifest), [edition.folder / name for name in shown])
    for doubt in list(doubts_of(edition).values())[-1:]:
        log.warning("%s: %s", edition.manifest.series, doubt)


def _load(builder: Builder, as_of: datetime.date | None) -> Loaded:
    return as_continuation(builder.load(as_of), store_of(builder.out, builder.config.data.name).latest())


def _backfill(builder: Builder, loaded: Loaded, days: list[datetime.date]) -> None:
    for day in track(days, len(days), f"Backfilling {builder.config.data.name}"):
        builder.build(loaded, day, backfill=True)


def _catch_up(builder: Builder, loaded: Loaded, as_of: datetime.date | None) -> None:
    if latest := store_of(builder.out, builder.config.data.name).latest():
        if as_of is None and (last := loaded.closes.prices.dates[-1]) < latest.manifest.date:
            raise InputError(
                f"the prices end on {last}, before the edition {latest.name}, so no new close would be mailed; "
                f"restore the later closes or, if that one was wrong, move {latest.folder} away"
            )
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
        return named_series(self.file, self.out, **self.flags)

    def build(self, as_of: datetime.date | None, *, catch_up: bool = False) -> Exit:
        def build_one(builder: Builder) -> Outcome:
            data, loaded = builder.config.data, _load(builder, as_of)
            # An old file is no fault when somebody builds it by hand. The daily job catches up.
            may_go_stale = catch_up or data.from_fred
            if catch_up:
                _catch_up(builder, loaded, as_of)
            if not may_go_stale:
                loaded = replace(loaded, data=replace(loaded.data, late_days=sys.maxsize))
            built = builder.build(loaded, as_of)
            _announce(built)
            if stale := staleness(built.edition, data.late_days, as_of):
                log.log(logging.ERROR if may_go_stale else logging.WARNING, "%s: %s", data.name, stale)
            return Outcome(
                builder.config, Exit.STALE if stale and may_go_stale else Exit.DONE, None, built.edition, stale
            )

        try:
            outcomes = self._each(build_one)
        except EXPECTED as error:  # such as a cluster that does not answer
            after_build(self.file, self.out, as_of, [_failure(config, error) for config in self.configs])
            raise
        after_build(self.file, self.out, as_of, outcomes)
        if len(outcomes) > 1:
            self._overview(outcomes)
        return self._finish(outcomes)

    def backfill(self, first: datetime.date, last: datetime.date) -> Exit:
        def backfill_one(builder: Builder) -> Outcome:
            loaded, name = _load(builder, last), builder.config.data.name
            dates = loaded.closes.prices.dates
            if not any(first <= day <= last for day in dates):
                raise InputError(f"there is no close from {first} to {last}; they run from {dates[0]} to {dates[-1]}")
            days = builder.missed(loaded, first, last)
            _backfill(builder, loaded, days)
            _show(f"{name}: backfilled {counted(len(days), 'edition')}", [store_of(self.out, name).folder])
            return Outcome(builder.config, Exit.DONE)

        return self._finish(self._each(backfill_one))

    def _each(self, work: Callable[[Builder], Outcome]) -> list[Outcome]:
        fred = Fred(self.configs[0].fred)  # one for all the threads, which must share its rate limit
        with producing(len(self.configs), self.scheduler) as (producer, at_once):
            builders = [Builder(config, self.out, self.formats, fred, producer) for config in self.configs]
            if len(builders) == 1:
                return [self._attempt(work, builders[0])]
            from concurrent.futures import ThreadPoolExecutor

            with ThreadPoolExecutor(at_once) as threads:
                return list(track(threads.map(partial(self._attempt, work), builders), len(builders), "Series"))

    def _attempt(self, work: Callable[[Builder], Outcome], builder: Builder) -> Outcome:
        try:
            outcome = work(builder)
        except Exception as error:  # one bad series does not stop the others
            outcome = _failure(builder.config, error)
        if outcome.problem:
            log.error("%s%s", f"{builder.config.data.name}: " if len(self.configs) > 1 else "", outcome.problem)
        return outcome

    def _overview(self, outcomes: list[Outcome]) -> None:
        editions = [each.edition.manifest for each in outcomes if each.edition and not each.stale]
        problems = {each.config.data.name: why for each in outcomes if (why := each.problem or each.stale)}
        paths = write_overview(self.out, self.file.common, editions, problems, self.formats)
        _show(f"Overview: {len(editions)} of {len(outcomes)} series are current", paths)

    def _finish(self, outcomes: list[Outcome]) -> Exit:
        stores = [store_of(self.out, config.data.name) for config in self.configs]
        if not all(is_indexed(store) for store in stores if store.names()):
            write_index(self.out)
            Cache(cache_folder()).prune()
        return worst(outcome.status for outcome in outcomes)


def _failure(config: Config, error: Exception) -> Outcome:
    return Outcome(config, exit_status(error), diagnose(error))
