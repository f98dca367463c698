"""`riskbrief build` and `riskbrief backfill`."""

import datetime
from typing import Annotated

import typer
from typer import Option

from riskbrief.analysis.errors import InputError
from riskbrief.report.building.build import BuildOptions
from riskbrief.report.building.run import build_all, write_summaries
from riskbrief.report.cli.data_flags import Flags, with_data_flags
from riskbrief.report.cli.options import DEFAULT_OUT, AsOf, ConfigPath, Formats, Out, iso_date, parse_formats
from riskbrief.report.config import ConfigFile, read_config
from riskbrief.report.delivery.operator import after_build
from riskbrief.report.errors import Exit, worst
from riskbrief.report.naming import named_series

Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Build on this Dask cluster (the cluster extra).")]


def run_build(file: ConfigFile, flags: Flags, options: BuildOptions) -> Exit:
    outcomes = build_all(named_series(file, options.out, **flags), options)
    if not options.backfill_from:
        after_build(file, options.out, options.as_of, outcomes)
    write_summaries(outcomes, file, options)
    return worst(outcome.status for outcome in outcomes)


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
    options = BuildOptions(out, parse_formats(formats), as_of, catch_up, scheduler=scheduler)
    raise typer.Exit(run_build(read_config(config), flags, options))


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
    options = BuildOptions(out, parse_formats(formats), as_of=last, backfill_from=first)
    raise typer.Exit(run_build(read_config(config), flags, options))
