"""One run of `build` or `backfill` over every series in the settings."""

import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from riskbrief.report.building.build import BuildOptions, Built, build_series
from riskbrief.report.building.cluster import cluster_executor
from riskbrief.report.building.executors import Executor, local_executor, usable_cores
from riskbrief.report.building.overview import write_overview
from riskbrief.report.cache import Cache
from riskbrief.report.config import Config, ConfigFile
from riskbrief.report.editions.edition import FORMAT_FILES, Edition
from riskbrief.report.editions.index import is_indexed, write_index
from riskbrief.report.editions.status import doubts_of, headline_line, staleness
from riskbrief.report.editions.store import store_of
from riskbrief.report.errors import EXPECTED, Exit, describe, diagnose, exit_status
from riskbrief.report.folders import cache_folder
from riskbrief.report.formats import counted
from riskbrief.report.sources.fred import Fred
from riskbrief.report.terminal import track

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outcome:
    """How the run went for one series."""

    config: Config
    status: Exit
    problem: str | None = None
    edition: Edition | None = None
    stale: str | None = None


def build_all(configs: Sequence[Config], options: BuildOptions) -> list[Outcome]:
    """Build every series. A failure is logged and returned, so that one bad series does not stop the others."""
    alone = len(configs) == 1

    def attempt(config: Config) -> Outcome:
        try:
            return _report(list(build_series(config, options, fred, executor, cores)), config, options)
        except Exception as error:
            problem = diagnose(error)
            log.error("%s%s", "" if alone else f"{config.data.name}: ", problem)
            return Outcome(config, exit_status(error), problem)

    try:
        fred = Fred(configs[0].fred)  # one for all the threads, which must share its rate limit
        # A single series spreads its fits and charts over the cores. Of several, each gets one core.
        cores = usable_cores() if alone and not options.scheduler else 1
        with (
            _executor(len(configs), options.scheduler) as executor,
            ThreadPoolExecutor(executor.workers + 1) as threads,
        ):
            # A thread loads and publishes a series. With one more than there are workers, no worker waits for that.
            outcomes = map(attempt, configs) if alone or executor.workers == 1 else threads.map(attempt, configs)
            return list(outcomes if alone else track(outcomes, len(configs), "Series"))
    except EXPECTED as error:  # such as a cluster that does not answer
        log.error("%s", describe(error))
        return [Outcome(config, exit_status(error), describe(error)) for config in configs]


def _executor(series: int, scheduler: str | None) -> AbstractContextManager[Executor]:
    return cluster_executor(scheduler) if scheduler else local_executor(min(series, usable_cores()), for_threads=True)


def _show(line: str, paths: list[Path]) -> None:
    # One write, so that the lines of series built at once do not mix.
    print("\n  ".join([line, *map(str, paths)]) + "\n", end="", flush=True)


def show_edition(built: Built) -> None:
    edition, manifest = built.edition, built.edition.manifest
    if not built.new:
        log.info("%s: nothing has changed since the edition %s", manifest.series, edition.name)
    shown = [file for file in FORMAT_FILES.values() if file in manifest.files]
    _show(headline_line(manifest), [edition.folder / file for file in shown])


def _report(built: list[Built], config: Config, options: BuildOptions) -> Outcome:
    name = config.data.name
    if options.backfill_from:
        _show(f"{name}: backfilled {counted(len(built), 'edition')}", [store_of(options.out, name).folder])
        return Outcome(config, Exit.DONE)
    show_edition(built[-1])
    edition = built[-1].edition
    for doubt in list(doubts_of(edition).values())[-1:]:
        log.warning("%s: %s", name, doubt)
    if stale := staleness(edition, config.data.late_days, options.as_of):
        log.log(logging.ERROR if options.may_go_stale(config) else logging.WARNING, "%s: %s", name, stale)
    return Outcome(config, Exit.STALE if stale and options.may_go_stale(config) else Exit.DONE, None, edition, stale)


def write_summaries(outcomes: Sequence[Outcome], file: ConfigFile, options: BuildOptions) -> None:
    """Bring the overview of several series and the index of all editions up to date."""
    if len(outcomes) > 1 and not options.backfill_from:
        editions = [each.edition.manifest for each in outcomes if each.edition and not each.stale]
        problems = {each.config.data.name: why for each in outcomes if (why := each.problem or each.stale)}
        paths = write_overview(options.out, file.common, editions, problems, options.formats)
        _show(f"Overview: {len(editions)} of {len(outcomes)} series are current", paths)
    stores = [store_of(options.out, each.config.data.name) for each in outcomes]
    if not all(is_indexed(store) for store in stores if store.names()):
        write_index(options.out)
        Cache(cache_folder()).prune()
