"""`riskbrief verify`."""

from typing import Annotated

import typer

from riskbrief.report.cli.options import DEFAULT_OUT, ConfigPath, Out, WhichSeries, chosen_edition
from riskbrief.report.config import Config, ConfigFile, read_config
from riskbrief.report.editions.edition import Edition
from riskbrief.report.errors import Exit


def config_for(file: ConfigFile, edition: Edition) -> Config:
    """Return today's settings for an edition's series, or the shared ones if the file does not list it."""
    wanted = edition.manifest.series.casefold()
    return next((config for config in file.series() if config.data.name.casefold() == wanted), None) or file.common


def verify(
    edition: Annotated[str | None, typer.Argument(help="A date or a folder; the latest by default.")] = None,
    series: WhichSeries = None,
    out: Out = DEFAULT_OUT,
    config: ConfigPath = None,
) -> None:
    """Check an edition's hashes, rebuild it offline and compare.

    Example: riskbrief verify 2026-11-13
    """
    from riskbrief.report.verify import verify as verify_edition

    file = read_config(config)
    found = chosen_edition(out, file, series, edition)
    verdict = verify_edition(found, config_for(file, found).report)
    print(f"{found.folder}: {verdict.conclusion}", *verdict.details, sep="\n  ")
    raise typer.Exit(Exit.DONE if verdict.holds else Exit.FAILED)
