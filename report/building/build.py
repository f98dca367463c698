"""Build the editions of one series: load, analyse, render, publish."""

import datetime
import logging
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from riskbrief.analysis.errors import InputError
from riskbrief.report.building.branding import read_logo, read_overrides
from riskbrief.report.building.executors import Executor
from riskbrief.report.building.plan import Plan
from riskbrief.report.config import Config
from riskbrief.report.editions.edition import Edition
from riskbrief.report.editions.request import BuildRequest
from riskbrief.report.editions.store import EditionStore, store_of
from riskbrief.report.naming import as_continuation, check_continues_book, check_same_kind
from riskbrief.report.sources.book.load import LoadedBook
from riskbrief.report.sources.book.window import book_inputs_at
from riskbrief.report.sources.fred import Fred
from riskbrief.report.sources.load import load, load_holdings
from riskbrief.report.sources.series import Loaded
from riskbrief.report.sources.window import inputs_at
from riskbrief.report.terminal import track
from riskbrief.report.version import code_digest

log = logging.getLogger(__name__)

HISTORY = "_history"
MOST_CAUGHT_UP = 10


@dataclass(frozen=True)
class BuildOptions:
    """What a command asks for, whichever the series."""

    out: Path
    formats: frozenset[str]
    as_of: datetime.date | None = None  # no later close is used, and this day stands for today
    catch_up: bool = False  # first backfill the closes since the latest edition
    backfill_from: datetime.date | None = None  # only backfill, from this close to `as_of`
    scheduler: str | None = None  # the address of a Dask cluster

    def formats_for(self, config: Config) -> frozenset[str]:
        """The brief goes with the PDF wherever the settings ask for one."""
        return self.formats | {"brief"} if config.mail.wants_brief and "pdf" in self.formats else self.formats

    def may_go_stale(self, config: Config) -> bool:
        """An old file is no fault when somebody builds it by hand. It is in the daily job, which catches up."""
        return self.catch_up or config.data.from_fred


class Built(NamedTuple):
    edition: Edition
    new: bool


def build_series(config: Config, options: BuildOptions, fred: Fred, executor: Executor, cores: int) -> Iterator[Built]:
    """Yield each edition that the options ask for, oldest first. A step runs on `executor`, and may use `cores`."""
    store = store_of(options.out, config.data.name)
    for plan in _plans(_load(config, options, fred, store), store, config, options):
        published = None
        # The slow steps hold no lock. They are repeated if another run publishes what this edition should know of.
        while not (edition := published or plan.existing()):
            from riskbrief.report.building import steps  # loads numpy, which a run with nothing to do never needs

            request = plan.completed_request()
            analysis = executor.run(steps.analyse, request.inputs, cores)
            pages = executor.run(steps.render, request, analysis, plan.formats, config.report.quarto, cores)
            published = plan.publish(request, steps.edition_files(request, plan.formats, analysis, pages))
        yield Built(edition, new=published is not None)
    if store.names() and not store.latest_is_right():  # a run was killed just after publishing
        with store.lock():
            store.point_latest()


def _load(config: Config, options: BuildOptions, fred: Fred, store: EditionStore) -> Loaded | LoadedBook:
    check_same_kind(store, is_backtest=False)
    history = options.out / HISTORY
    if not config.data.is_book:
        return as_continuation(load(config.data, fred, history, options.as_of, config.settings), store.latest())
    book = load_holdings(config.data, config.book, fred, history, options.as_of)
    check_continues_book(book.currency, store.latest())
    return book


def request_at(
    loaded: Loaded | LoadedBook, day: datetime.date | None, config: Config, *, may_go_stale: bool = False
) -> BuildRequest:
    """Return the checked request for the last close on or before `day`. It knows of no earlier edition."""
    if isinstance(loaded, LoadedBook):
        inputs = book_inputs_at(loaded, day, config.settings)
    else:
        inputs = inputs_at(loaded, day, config.settings)
    inputs = replace(inputs, code=code_digest(), stale_days=inputs.stale_days if may_go_stale else 0)
    return BuildRequest(inputs, read_overrides(config.report.templates), read_logo(config.report.logo))


def _plans(loaded: Loaded | LoadedBook, store: EditionStore, config: Config, options: BuildOptions) -> Iterator[Plan]:
    def plan(day: datetime.date | None, *, backfill: bool) -> Plan:
        request = request_at(loaded, day, config, may_go_stale=options.may_go_stale(config))
        book = loaded if isinstance(loaded, LoadedBook) else None
        return Plan(store, request, options.formats_for(config), backfill, day, book)

    days = _days_to_backfill(loaded.dates, store, options)
    for day in track(days, len(days), f"Backfilling {config.data.name}"):
        yield plan(day, backfill=True)
    if not options.backfill_from:
        yield plan(options.as_of, backfill=False)


def _days_to_backfill(
    dates: tuple[datetime.date, ...], store: EditionStore, options: BuildOptions
) -> list[datetime.date]:
    last, built = options.as_of or datetime.date.max, {name[:10] for name in store.names()}
    if first := options.backfill_from:
        if not (days := [day for day in dates if first <= day <= last]):
            raise InputError(f"there is no close from {first} to {last}; they run from {dates[0]} to {dates[-1]}")
        return [day for day in days if str(day) not in built]
    if not options.catch_up or not (latest := store.latest()):
        return []
    if options.as_of is None and dates[-1] < latest.manifest.date:
        raise InputError(
            f"the prices end on {dates[-1]}, before the edition {latest.name}, so no new close would be mailed; "
            f"restore the later closes or, if that one was wrong, move {latest.folder} away"
        )
    missed = [day for day in dates if latest.manifest.date < day <= last][:-1]
    if len(missed) > MOST_CAUGHT_UP:
        log.warning("catching up on the last %d missed days; `riskbrief backfill` builds the rest", MOST_CAUGHT_UP)
    return missed[-MOST_CAUGHT_UP:]
