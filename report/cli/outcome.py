"""Turn a failure into one line and an exit status."""

import logging
from collections.abc import Callable
from functools import wraps
from typing import Any

import typer

from riskbrief.report.errors import EXPECTED, describe, exit_status

log = logging.getLogger(__name__)


def guarded(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def run(*arguments: Any, **options: Any) -> None:
        try:
            command(*arguments, **options)
        except BrokenPipeError:  # the reader of our output has left, which typer handles
            raise
        except EXPECTED as error:
            log.error("%s", describe(error))
            raise typer.Exit(exit_status(error)) from None

    return run
