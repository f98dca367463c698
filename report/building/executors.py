"""Where work runs: in this process, or in a pool of processes. `cluster.py` adds a Dask cluster."""

import multiprocessing
import os
import pickle
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import starmap
from pathlib import Path
from typing import Any, TypeVar

from riskbrief.analysis.errors import InputError
from riskbrief.report.folders import scratch_folder
from riskbrief.report.startup import prepare_process

Result = TypeVar("Result")
Arguments = tuple[Any, ...]


class Executor:
    """Runs work in this process. Its subclasses run it elsewhere, so a function must stand at module level."""

    workers = 1

    def map(self, function: Callable[..., Result], tasks: Sequence[Arguments]) -> Iterator[Result]:
        """Return `function(*arguments)` for each task, in order."""
        return starmap(function, tasks)

    def run(self, function: Callable[..., Result], *arguments: Any) -> Result:
        (result,) = self.map(function, [arguments])
        return result

    def start(self, function: Callable[..., Result], *arguments: Any) -> Callable[[], Result]:
        """Return a function that gives the result. A pool begins the work at once; otherwise that function does it."""
        return partial(self.run, function, *arguments)


def usable_cores() -> int:
    if chosen := os.environ.get("RISKBRIEF_CORES"):
        if not chosen.isdecimal() or int(chosen) < 1:
            raise InputError(f"RISKBRIEF_CORES is {chosen!r}, and must be a whole number from 1")
        return int(chosen)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start_worker() -> None:
    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    # A pool's workers would otherwise wait for ever after their parent was killed.
    threading.Thread(target=exit_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker quietly, and the parent reports it
    prepare_process()


def _save_result(folder: Path, function: Callable[..., object], arguments: Arguments) -> Path:
    """Results return through files, because a pool waits for ever if a worker dies halfway through a long reply."""
    result = function(*arguments)
    with tempfile.NamedTemporaryFile(dir=folder, delete=False) as file:
        pickle.dump(result, file)
    return Path(file.name)


def _load_result(path: Path) -> Any:
    result = pickle.loads(path.read_bytes())
    path.unlink()
    return result


class _ProcessPool(Executor):
    def __init__(self, workers: int, method: str, folder: Path) -> None:
        from concurrent.futures import ProcessPoolExecutor

        self.workers, self.folder = workers, folder
        self.pool = ProcessPoolExecutor(workers, multiprocessing.get_context(method), initializer=_start_worker)

    def map(self, function: Callable[..., Result], tasks: Sequence[Arguments]) -> Iterator[Result]:
        saving = partial(_save_result, self.folder, function)
        return map(_load_result, self.pool.map(saving, tasks, chunksize=1 + len(tasks) // 16))

    def start(self, function: Callable[..., Result], *arguments: Any) -> Callable[[], Result]:
        return partial(next, self.map(function, [arguments]))


@contextmanager
def local_executor(workers: int, *, for_threads: bool = False) -> Iterator[Executor]:
    """Yield a pool whose processes start at its first task, or for one worker an executor that stays in this process.

    A fork saves importing everything again, but is safe only on Linux and while no other thread runs. A caller that
    will start threads must therefore say so with `for_threads`.
    """
    if workers == 1:
        yield Executor()
        return
    may_fork = sys.platform == "linux" and threading.active_count() == 1 and not for_threads
    with scratch_folder() as folder:
        executor = _ProcessPool(workers, "fork" if may_fork else "spawn", folder)
        try:
            yield executor
        finally:
            executor.pool.shutdown(cancel_futures=True)
