"""The other processes that a build puts to work."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from typing import Any, Self, TypeVar

from riskbrief.analysis.errors import InputError
from riskbrief.report.startup import prepare_process

Result = TypeVar("Result")

MOST_FIT_WORKERS = 8  # fits are short, so more would not repay their start


def usable_cores() -> int:
    if chosen := os.environ.get("RISKBRIEF_CORES"):
        if not chosen.isdecimal() or int(chosen) < 1:
            raise InputError(f"RISKBRIEF_CORES is {chosen!r}, and must be a whole number from 1")
        return int(chosen)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start_worker() -> None:
    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    # A pool's workers would otherwise wait for ever after their parent was killed.
    threading.Thread(target=leave_with_parent, daemon=True).start()
    # A worker that Ctrl-C ended halfway through its reply would leave the parent waiting for the rest.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    prepare_process()


@contextmanager
def interruptible() -> Iterator[None]:
    """In a worker, around work too long to wait for: Ctrl-C ends the process, and the parent alone reports it."""
    before = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def process_pool(workers: int, *, fork: bool) -> ProcessPoolExecutor:
    """Forking saves importing everything again, but is safe only on Linux, and while no other thread builds."""
    context = multiprocessing.get_context("fork" if fork and sys.platform == "linux" else "spawn")
    return ProcessPoolExecutor(workers, context, initializer=_start_worker)


class _AtOnce(Executor):
    def submit(self, function: Callable[..., Result], /, *arguments: Any, **options: Any) -> Future[Result]:
        future: Future[Result] = Future()
        try:
            future.set_result(function(*arguments, **options))
        except Exception as error:
            future.set_exception(error)
        return future


class Crew:
    """The helpers of one build. With one core, all work stays in this process."""

    def __init__(self, cores: int) -> None:
        self.cores = cores
        self.second: Executor = process_pool(1, fork=True) if cores > 1 else _AtOnce()

    @cached_property
    def _pool(self) -> Executor:
        return process_pool(min(self.cores, MOST_FIT_WORKERS), fork=True)

    def map(self, function: Callable[..., Result], *arguments: Sequence[Any]) -> Iterator[Result]:
        count = len(arguments[0])
        if self.cores == 1 or count < 3:
            return map(function, *arguments)
        return self._pool.map(function, *arguments, chunksize=1 + count // 16)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for pool in filter(None, (self.second, vars(self).get("_pool"))):
            pool.shutdown(cancel_futures=True)
