"""Failures that users see as one line, and the exit statuses."""

from enum import IntEnum


class Exit(IntEnum):
    DONE = 0
    FAILED = 1
    WRONG_INPUT = 2
    STALE = 3


class RunError(Exception):
    """The input was fine but the work failed. The message names the cause and what to do next."""
