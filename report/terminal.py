"""Messages and progress, on standard error: bars on a terminal, and plain lines with times elsewhere."""

import logging
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TypeVar

log = logging.getLogger(__name__)

Item = TypeVar("Item")

QUIET_SECONDS = 1.0  # work that ends sooner shows no progress


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        level = "" if record.levelno <= logging.INFO else f"{record.levelname.lower()}: "
        when = "" if sys.stderr.isatty() else time.strftime("%Y-%m-%dT%H:%M:%SZ ", time.gmtime(record.created))
        # Users' text may hold line breaks or escape codes.
        message = "".join(char if char.isprintable() else " " for char in record.getMessage())
        with suppress(OSError):  # a log on a full disk must not stop the operator's alert
            print(f"{when}{level}{message}", file=sys.stderr, flush=True)


def start_logging() -> None:
    logger = logging.getLogger("report")
    logger.handlers, logger.propagate = [_Handler()], False
    logger.setLevel(logging.INFO)


def track(items: Iterable[Item], total: int, label: str) -> Iterator[Item]:
    """Pass the items through, and show how far the work has come once it has taken a while."""
    iterator, shown = iter(items), time.monotonic()
    for done, item in enumerate(iterator, 1):
        yield item
        if done < total and time.monotonic() - shown > QUIET_SECONDS:
            if sys.stderr.isatty():
                yield from _with_bar(iterator, done, total, label)
                return
            log.info("%s: %d of %d", label, done, total)
            shown = time.monotonic() + 9 * QUIET_SECONDS


_bar_is_shown = False


def _with_bar(items: Iterator[Item], done: int, total: int, label: str) -> Iterator[Item]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    global _bar_is_shown
    if _bar_is_shown:  # the outer work's bar is enough
        yield from items
        return
    _bar_is_shown = True
    try:
        # No refreshing thread, because the work may fork; results keep going to standard output.
        with Progress(console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False) as bar:
            task = bar.add_task(escape(label), total=total, completed=done)
            for item in items:
                yield item
                bar.update(task, advance=1, refresh=True)
    finally:
        _bar_is_shown = False
