"""`riskbrief send`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from riskbrief.analysis.errors import InputError
from riskbrief.report.cli.options import DEFAULT_OUT, AsOf, ConfigPath, Out, WhichSeries, chosen_edition, chosen_store
from riskbrief.report.config import Config, ConfigFile, read_config
from riskbrief.report.errors import worst

if TYPE_CHECKING:
    from riskbrief.report.delivery.run import SendRequest

NOBODY = "there is nobody to send to: set `to` or `drop` under [mail] in the settings (`riskbrief init` writes them)"


def _requests(
    file: ConfigFile, configs: list[Config], out: Path, series: str | None, wanted: str | None
) -> list["SendRequest"]:
    from riskbrief.report.delivery.run import SendRequest

    listed = {config.data.name.casefold(): config for config in configs}
    named = chosen_edition(out, file, series, wanted) if wanted else None
    if named:
        series = named.manifest.series
    elif series and series.casefold() in listed:
        series = listed[series.casefold()].data.name
    elif series or not (file.entries or configs[0].data.series):  # as built with flags of the command line
        latest = chosen_store(out, file, series).latest()
        series = latest.manifest.series if latest and latest.folder.parent.name.casefold() not in listed else series
    if series is None:
        return [SendRequest(config.data.name, config) for config in configs]
    return [SendRequest(series, listed.get(series.casefold()) or file.common, named)]


def send(
    edition: Annotated[
        str | None, typer.Argument(help="A date or a folder. A stale, demo or backfilled edition must be named.")
    ] = None,
    series: WhichSeries = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Write .eml files; send and record nothing.")] = False,
    as_of: AsOf = None,
    out: Out = DEFAULT_OUT,
    config: ConfigPath = None,
) -> None:
    """Mail the latest edition to those who have not had it.

    Example: riskbrief send --dry-run
    """
    from riskbrief.report.delivery.run import Sender

    file = read_config(config)
    sender = Sender(file, out, dry_run, as_of)
    requests = _requests(file, sender.configs(), out, series, edition)
    if not any(request.config.mail.delivers for request in requests):
        raise InputError(NOBODY)
    raise typer.Exit(worst(sender.send(requests)))
