"""Where a request is turned into files: in this process, in a pool of them, or on a Dask cluster."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from riskbrief.report.editions.request import BuildRequest, Files

Producer = Callable[[BuildRequest, frozenset[str], str | None], Files]


def produce_here(
    request: BuildRequest, formats: frozenset[str], quarto: str | None, *, cores: int | None = None
) -> Files:
    from riskbrief.report.building.produce import produce  # loads numpy, which a run with nothing to do never needs

    return produce(request, formats, quarto, cores=cores)


@contextmanager
def producing(series: int, scheduler: str | None) -> Iterator[tuple[Producer, int]]:
    """A producer for this many series, and how many requests it takes at once."""
    if scheduler:
        from riskbrief.report.building.cluster import on_cluster

        with on_cluster(scheduler) as remote:
            yield remote
    elif series == 1:
        yield produce_here, 1
    else:
        from riskbrief.report.building.batches import Batches
        from riskbrief.report.building.processes import process_pool, usable_cores

        workers = min(series, usable_cores())
        with process_pool(workers, fork=False) as pool:
            batches = Batches(pool, workers, series)
            yield batches, batches.size * (workers + 1)  # with one batch more, no worker waits for a fetch or a disk
