"""Messages and progress, on standard error: bars on a terminal, and plain lines with times elsewhere."""

import logging
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TypeVar

log = logging.getLogger(__name__)

Item = TypeVar("Item")

QUIET_SECONDS = 1.0  # work that ends sooner shows no progress
SECONDS_BETWEEN_LINES = 10.0

_tracking = threading.Lock()


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        level = "" if record.levelno <= logging.INFO else f"{record.levelname.lower()}: "
        when = "" if sys.stderr.isatty() else time.strftime("%Y-%m-%dT%H:%M:%SZ ", time.gmtime(record.created))
        # Users' text may hold line breaks or escape codes.
        message = "".join(char if char.isprintable() else " " for char in record.getMessage())
        with suppress(OSError):  # a log on a full disk must not stop the operator's alert
            print(f"{when}{level}{message}", file=sys.stderr, flush=True)


def start_logging() -> None:
    logger = logging.getLogger("riskbrief")
    logger.handlers, logger.propagate = [_Handler()], False
    logger.setLevel(logging.INFO)


def _may_show_progress() -> bool:
    """Only the outermost work shows its progress: not a step inside it, nor a worker process."""
    workers = sys.modules.get("multiprocessing")
    return not (workers and workers.parent_process()) and _tracking.acquire(blocking=False)


def track(items: Iterable[Item], total: int, label: str) -> Iterator[Item]:
    """Pass the items through, and show how far the work has come once it has taken a while."""
    if not _may_show_progress():
        yield from items
        return
    try:
        iterator, due = iter(items), time.monotonic() + QUIET_SECONDS
        for done, item in enumerate(iterator, 1):
            yield item
            if done < total and time.monotonic() > due:
                if sys.stderr.isatty():
                    yield from _with_bar(iterator, done, total, label)
                    return
                log.info("%s: %d of %d", label, done, total)
                due = time.monotonic() + SECONDS_BETWEEN_LINES
    finally:
        _tracking.release()


def _with_bar(items: Iterator[Item], done: int, total: int, label: str) -> Iterator[Item]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    # No refreshing thread, because the work may fork. Results that are piped elsewhere keep going there.
    console = Console(stderr=True)
    with Progress(console=console, transient=True, auto_refresh=False, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task(escape(label), total=total, completed=done)
        for item in items:
            yield item
            bar.update(task, advance=1, refresh=True)
