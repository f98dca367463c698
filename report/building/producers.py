"""Where an order is turned into files: in this process, in a pool of them, or on a Dask cluster."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from report.editions.order import Order

Files = dict[str, bytes]
Producer = Callable[[Order, frozenset[str], str | None], Files]


def produce_here(order: Order, formats: frozenset[str], quarto: str | None, *, cores: int | None = None) -> Files:
    from report.building.produce import produce  # loads numpy, which a run with nothing to do never needs

    return produce(order, formats, quarto, cores=cores)


@contextmanager
def producing(series: int, scheduler: str | None) -> Iterator[tuple[Producer, int]]:
    """A producer for this many series, and how many orders it takes at once."""
    if scheduler:
        from report.building.cluster import on_cluster

        with on_cluster(scheduler) as remote:
            yield remote
    elif series == 1:
        yield produce_here, 1
    else:
        from report.building.processes import process_pool, usable_cores

        workers = min(series, usable_cores())
        on_one_core = partial(produce_here, cores=1)
        with process_pool(workers, fork=False) as pool:
            yield lambda *order: pool.submit(on_one_core, *order).result(), workers
