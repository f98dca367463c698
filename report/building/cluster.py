"""Run work on a Dask cluster. Arguments go out and results come back, so no disk is shared."""

import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from riskbrief.analysis.errors import InputError
from riskbrief.report.building.executors import Arguments, Executor, Result
from riskbrief.report.errors import RunError
from riskbrief.report.version import code_digest

CONNECT_SECONDS = 30
TASK_SECONDS = 1800  # Dask would wait for ever for a cluster that has lost all its workers


def _on_worker(code: str, task: bytes) -> object:
    if code != code_digest():
        raise RunError("a worker of the cluster has another version of riskbrief; install the same one on all")
    function, arguments = pickle.loads(task)  # loads the libraries that the next line limits
    import_module("threadpoolctl").threadpool_limits(1)  # sums split over threads round differently
    return function(*arguments)


class _Cluster(Executor):
    def __init__(self, dask: Any, client: Any) -> None:
        self.dask, self.client, self.workers = dask, client, sum(client.nthreads().values())

    def map(self, function: Callable[..., Result], tasks: Sequence[Arguments]) -> Iterator[Result]:
        packed = [pickle.dumps((function, arguments)) for arguments in tasks]
        for future in [self.client.submit(_on_worker, code_digest(), task, pure=False) for task in packed]:
            try:
                yield future.result(TASK_SECONDS)
            except (TimeoutError, self.dask.KilledWorker, self.dask.CancelledError) as error:
                raise RunError(f"the cluster did not finish the build ({type(error).__name__})") from None


@contextmanager
def cluster_executor(address: str) -> Iterator[Executor]:
    try:
        dask: Any = import_module("distributed")
    except ImportError:
        raise InputError("--scheduler needs Dask: install riskbrief with its cluster extra") from None
    try:
        client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise RunError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise RunError(f"the Dask scheduler at {address} has no workers") from None
        yield _Cluster(dask, client)
