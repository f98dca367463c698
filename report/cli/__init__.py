"""The command line. A command imports its work when it runs, so that help and a run with nothing to do are quick."""

from typing import Annotated

import typer

from riskbrief.report.cli import backtest, build, daily, diff, init, schedule, send, setup, status, verify, whatif
from riskbrief.report.cli.outcome import guarded
from riskbrief.report.startup import prepare_process
from riskbrief.report.version import release

COMMANDS = (
    build.build,
    diff.diff,
    whatif.whatif,
    verify.verify,
    send.send,
    daily.daily,
    build.backfill,
    backtest.backtest,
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


def _print_version(asked: bool) -> None:
    if asked:
        print(f"riskbrief {release()}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version and exit.")
    ] = False,
) -> None:
    """Declare the options that come before a command."""


def main() -> None:
    prepare_process()
    app(prog_name="riskbrief")
