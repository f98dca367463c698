"""Gather the requests of many series into batches, because Quarto takes as long to start as to render a document."""

import math
import threading
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, SimpleQueue

from riskbrief.report.building.processes import interruptible
from riskbrief.report.editions.request import BuildRequest, Files

LARGEST_BATCH = 5
PATIENCE_SECONDS = 0.2  # for the next request, before a batch goes as it is

Job = tuple[BuildRequest, frozenset[str], str | None]  # with the formats, and the Quarto named in the settings


def _produce_batch(jobs: list[Job]) -> list[Files | Exception]:
    from riskbrief.report.building.produce import produce_batch

    with interruptible():
        return produce_batch(jobs)


class Batches:
    """A producer that many threads call at once. Each worker of the pool takes the requests that are waiting."""

    def __init__(self, pool: Executor, workers: int, series: int) -> None:
        self.pool, self.size = pool, min(LARGEST_BATCH, math.ceil(series / workers))
        self.waiting: SimpleQueue[tuple[Job, Future[Files]]] = SimpleQueue()
        self.couriers, self.gathering = ThreadPoolExecutor(workers), threading.Lock()

    def __call__(self, *job: *Job) -> Files:
        promise: Future[Files] = Future()
        self.waiting.put((job, promise))
        self.couriers.submit(self._carry)
        return promise.result()

    def _carry(self) -> None:
        batch: list[tuple[Job, Future[Files]]] = []
        with self.gathering, suppress(Empty):
            while len(batch) < self.size:
                batch.append(self.waiting.get(block=bool(batch), timeout=PATIENCE_SECONDS))
        try:
            made = self.pool.submit(_produce_batch, [job for job, _ in batch]).result() if batch else []
        except Exception as error:  # such as a worker that was killed
            made = [error] * len(batch)
        for (_, promise), outcome in zip(batch, made, strict=True):
            if isinstance(outcome, Exception):
                promise.set_exception(outcome)
            else:
                promise.set_result(outcome)
