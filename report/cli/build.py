"""`riskbrief build` and `riskbrief backfill`."""

import datetime
from typing import Annotated

import typer
from typer import Option

from riskbrief.analysis.errors import InputError
from riskbrief.report.building.run import Run
from riskbrief.report.cli.data_flags import Flags, with_data_flags
from riskbrief.report.cli.options import DEFAULT_OUT, AsOf, ConfigPath, Formats, Out, iso_date, parse_formats
from riskbrief.report.config import read_config

Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Build on this Dask cluster (the cluster extra).")]


@with_data_flags
def build(
    *,
    flags: Flags,
    as_of: AsOf = None,
    formats: Formats = "pdf,html",
    catch_up: Annotated[bool, Option("--catch-up", help="First backfill the last few missed days.")] = False,
    scheduler: Scheduler = None,
    out: Out = DEFAULT_OUT,
    config: ConfigPath = None,
) -> None:
    """Build the report, if anything has changed.

    Example: riskbrief build --prices dax.csv --series DAX
    """
    run = Run(read_config(config), flags, out, parse_formats(formats), scheduler)
    raise typer.Exit(run.build(as_of, catch_up=catch_up))


@with_data_flags
def backfill(
    *,
    first: Annotated[datetime.date, Option("--from", parser=iso_date, metavar="DATE", help="First close.")],
    last: Annotated[datetime.date, Option("--to", parser=iso_date, metavar="DATE", help="Last close.")],
    flags: Flags,
    formats: Formats = "pdf,html",
    out: Out = DEFAULT_OUT,
    config: ConfigPath = None,
) -> None:
    """Build the editions of past closes that have none. They never count as issued.

    Example: riskbrief backfill --from 2026-11-02 --to 2026-11-12
    """
    if first > last:
        raise InputError(f"--from {first} is after --to {last}")
    run = Run(read_config(config), flags, out, parse_formats(formats))
    raise typer.Exit(run.backfill(first, last))
