"""Produce editions on a Dask cluster. Orders go out and files come back, so no disk is shared."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import msgspec

from riskbrief.analysis.errors import InputError
from riskbrief.report.building.producers import Producer, produce_here
from riskbrief.report.editions.request import BuildRequest, Files
from riskbrief.report.errors import RunError
from riskbrief.report.version import code_digest

CONNECT_SECONDS = 30
BUILD_SECONDS = 1800  # Dask would wait for ever for a cluster that has lost all its workers


def _on_worker(packed: bytes, code: str, formats: list[str], quarto: str | None) -> Files:
    if code != code_digest():
        raise RunError("a worker of the cluster has another version of riskbrief; install the same one on all")
    import_module("riskbrief.report.building.produce")  # loads the libraries that the next line limits
    import_module("threadpoolctl").threadpool_limits(1)  # sums split over threads round differently
    return produce_here(msgspec.msgpack.decode(packed, type=BuildRequest), frozenset(formats), quarto, cores=1)


@contextmanager
def on_cluster(address: str) -> Iterator[tuple[Producer, int]]:
    try:
        dask: Any = import_module("distributed")
    except ImportError:
        raise InputError("--scheduler needs Dask: install riskbrief with its cluster extra") from None

    def produce(request: BuildRequest, formats: frozenset[str], quarto: str | None) -> Files:
        job = (msgspec.msgpack.encode(request), code_digest(), sorted(formats), quarto)
        try:
            files: Files = client.submit(_on_worker, *job, pure=False).result(BUILD_SECONDS)
        except (TimeoutError, dask.KilledWorker, dask.CancelledError) as error:
            raise RunError(f"the cluster did not finish the build ({type(error).__name__})") from None
        return files

    try:
        client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise RunError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise RunError(f"the Dask scheduler at {address} has no workers") from None
        yield produce, sum(client.nthreads().values()) + 1
