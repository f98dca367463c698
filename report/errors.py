"""Failures that users see as one line, and the exit statuses."""

import difflib
import traceback
from collections.abc import Iterable, Sequence
from concurrent.futures import BrokenExecutor
from enum import IntEnum

from riskbrief.analysis.errors import InputError


class Exit(IntEnum):
    DONE = 0
    FAILED = 1
    WRONG_INPUT = 2
    STALE = 3


class RunError(Exception):
    """The input was fine but the work failed. The message names the cause and what to do next."""


# Anything else is a fault of riskbrief's own, and keeps its traceback.
EXPECTED = (InputError, RunError, OSError, BrokenExecutor)


def describe(error: BaseException) -> str:
    if isinstance(error, BrokenExecutor):
        return "a worker process was killed, by a signal or for lack of memory; run the command again"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error) if isinstance(error, EXPECTED) else f"{type(error).__name__}: {error}"


def diagnose(error: Exception) -> str:
    """Describe a failure that the run will outlive. A fault of riskbrief's own also gets its traceback printed."""
    if not isinstance(error, EXPECTED):
        traceback.print_exception(error)
    return describe(error)


def suggestion(wrong: str, known: Sequence[str]) -> str:
    nearest = difflib.get_close_matches(wrong.lower(), known, n=1)
    return f"; did you mean {nearest[0]}?" if nearest else f"; the choices are {', '.join(known)}"


def exit_status(error: BaseException) -> Exit:
    return Exit.WRONG_INPUT if isinstance(error, InputError) else Exit.FAILED


def worst(statuses: Iterable[Exit]) -> Exit:
    """A failure outranks wrong input, which outranks stale data."""
    return min(filter(None, statuses), default=Exit.DONE)
