"""`riskbrief build` and `riskbrief backfill`."""

import datetime
from typing import Annotated

import typer
from typer import Option

from analysis.errors import InputError
from report.building.run import Run
from report.cli.options import DEFAULT_OUT, AsOf, ConfigPath, Formats, Out, iso_date, parse_formats
from report.config import read_config
from report.sources.request import DataSettings


def _text(metavar: str, description: str) -> object:
    return Option(metavar=metavar, help=description)


Series = Annotated[str | None, _text("ID", "FRED id, SP500 by default. With --prices it only names the series.")]
Prices = Annotated[str | None, _text("FILE", "Read daily closes from this file instead of FRED.")]
Column = Annotated[str | None, _text("NAME", "The file's column of closes, by name or number.")]
Implied = Annotated[str | None, _text("ID|FILE|none", "Implied volatility; VIXCLS by default for SP500 from FRED.")]
ImpliedColumn = Annotated[str | None, _text("NAME", "The column of the implied-volatility file.")]
Panel = Annotated[str | None, _text("FILE", "Closes of many assets, on which to train the networks.")]
Demo = Annotated[bool, Option("--demo", help="Use the S&P 500 history of the demo extra.")]
Start = Annotated[
    datetime.date | None,
    Option(parser=iso_date, metavar="DATE", help="First day of the window, if not ten years back."),
]
DateOrder = Annotated[str | None, _text("dmy|mdy|ymd", "Order of day, month and year, if a file does not show it.")]
Decimal = Annotated[str | None, _text("point|comma", "Decimal mark, if a file does not show it.")]
Encoding = Annotated[str | None, _text("NAME", "Encoding of a file that is not Unicode or Windows-1252.")]
Sheet = Annotated[str | None, _text("NAME", "The workbook's sheet of closes.")]
OtherSheet = Annotated[str | None, _text("NAME", "The sheet to read, if that file is a workbook.")]
Timezone = Annotated[str | None, _text("ZONE", "The exchange's zone, for timestamps written in another.")]
Calendar = Annotated[str | None, _text("NAME", "Trading days: an exchange's code, weekdays, or 'every day'.")]
MaxGap = Annotated[int | None, _text("N", "Most trading days in a row that may lack a close; 10 by default.")]
Scheduler = Annotated[str | None, _text("ADDRESS", "Build on this Dask cluster (the cluster extra).")]


def _data_flags(context: typer.Context) -> dict[str, object]:
    """The options that stand for settings under [data]."""
    return {name: value for name, value in context.params.items() if name in DataSettings.__struct_fields__}


def build(
    context: typer.Context,
    series: Series = None,
    prices: Prices = None,
    column: Column = None,
    implied_vol: Implied = None,
    implied_column: ImpliedColumn = None,
    panel: Panel = None,
    demo: Demo = False,
    as_of: AsOf = None,
    start: Start = None,
    formats: Formats = "pdf,html",
    date_order: DateOrder = None,
    decimal: Decimal = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    implied_sheet: OtherSheet = None,
    panel_sheet: OtherSheet = None,
    timezone: Timezone = None,
    calendar: Calendar = None,
    max_gap_days: MaxGap = None,
    catch_up: Annotated[bool, Option("--catch-up", help="First backfill the last few missed days.")] = False,
    scheduler: Scheduler = None,
    out: Out = DEFAULT_OUT,
    config: ConfigPath = None,
) -> None:
    """Build the report, if anything has changed.

    Example: riskbrief build --prices dax.csv --series DAX
    """
    run = Run(read_config(config), _data_flags(context), out, parse_formats(formats), scheduler)
    raise typer.Exit(run.build(as_of, catch_up=catch_up))


def backfill(
    context: typer.Context,
    first: Annotated[datetime.date, Option("--from", parser=iso_date, metavar="DATE", help="First close.")],
    last: Annotated[datetime.date, Option("--to", parser=iso_date, metavar="DATE", help="Last close.")],
    series: Series = None,
    prices: Prices = None,
    column: Column = None,
    implied_vol: Implied = None,
    implied_column: ImpliedColumn = None,
    panel: Panel = None,
    demo: Demo = False,
    start: Start = None,
    formats: Formats = "pdf,html",
    date_order: DateOrder = None,
    decimal: Decimal = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    implied_sheet: OtherSheet = None,
    panel_sheet: OtherSheet = None,
    timezone: Timezone = None,
    calendar: Calendar = None,
    max_gap_days: MaxGap = None,
    out: Out = DEFAULT_OUT,
    config: ConfigPath = None,
) -> None:
    """Build the editions of past closes that have none. They never count as issued.

    Example: riskbrief backfill --from 2026-11-02 --to 2026-11-12
    """
    if first > last:
        raise InputError(f"--from {first} is after --to {last}")
    run = Run(read_config(config), _data_flags(context), out, parse_formats(formats))
    raise typer.Exit(run.backfill(first, last))
