"""The command line. A command imports its work when it runs, so that help and a run with nothing to do are quick."""

import atexit
import gc
import os

import typer

from report.cli import build, daily, diff, init, schedule, send, setup, status, verify
from report.cli.outcome import guarded
from report.terminal import start_logging

COMMANDS = (
    build.build,
    diff.diff,
    verify.verify,
    send.send,
    daily.daily,
    build.backfill,
    status.status,
    schedule.schedule,
    init.init,
    setup.setup,
)

app = typer.Typer(
    help="A daily market-risk report: tomorrow's VaR and ES, how such forecasts have held, and what changed.",
    epilog="Example: riskbrief build --demo",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,  # they can print local variables, which may hold a secret
)
for command in COMMANDS:
    app.command()(guarded(command))


def main() -> None:
    # Sums split over threads round differently, and the work is already spread over processes.
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[name] = "1"
    atexit.register(gc.freeze)  # the collections at exit take a tenth of a second, to free what the system frees anyway
    start_logging()
    app(prog_name="riskbrief")
