"""`riskbrief backtest`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from riskbrief.analysis.errors import InputError
from riskbrief.report.building.backtest import FORMATS, backtest_request, build_backtest
from riskbrief.report.building.run import show_edition
from riskbrief.report.cli.options import DEFAULT_OUT, ConfigPath, Out, parse_formats
from riskbrief.report.config import read_config
from riskbrief.report.editions.index import is_indexed, write_index
from riskbrief.report.editions.store import store_of
from riskbrief.report.formats import listing


def backtest(
    file: Annotated[Path, Argument(help="A table with the columns date, pnl and var_99, and any other VaR and ES.")],
    *,
    series: Annotated[str | None, Option(metavar="NAME", help="Name of the editions; the file's by default.")] = None,
    model: Annotated[str | None, Option(metavar="NAME", help="The model for page one; the first by default.")] = None,
    timing: Annotated[
        str | None, Option(metavar="for|on", help="Whether a row's VaR was made for that day, or on it for the next.")
    ] = None,
    level: Annotated[
        float | None, Option(metavar="PERCENT", help="Confidence of a VaR whose heading has none.")
    ] = None,
    var_sign: Annotated[str | None, Option(metavar="positive|negative", help="How VaR and ES write a loss.")] = None,
    var_scale: Annotated[
        float | None, Option(metavar="FACTOR", help="Takes VaR and ES to the units of the profit and loss.")
    ] = None,
    var_column: Annotated[str | None, Option(metavar="NAME", help="Test this column of VaR alone.")] = None,
    pnl_column: Annotated[str | None, Option(metavar="NAME", help="The column of profit and loss.")] = None,
    pnl_sign: Annotated[str | None, Option(metavar="profit|loss", help="What a positive number there is.")] = None,
    date_column: Annotated[
        str | None, Option(metavar="NAME", help="The column of dates, if there are several.")
    ] = None,
    date_order: Annotated[str | None, Option(metavar="dmy|mdy|ymd", help="If the file does not show it.")] = None,
    decimal: Annotated[str | None, Option(metavar="point|comma", help="If the file does not show it.")] = None,
    encoding: Annotated[str | None, Option(metavar="NAME", help="If it is not Unicode or Windows-1252.")] = None,
    sheet: Annotated[str | None, Option(metavar="NAME", help="The sheet to read, in a workbook.")] = None,
    timezone: Annotated[str | None, Option(metavar="ZONE", help="For timestamps written in another zone.")] = None,
    shift_days: Annotated[int | None, Option(metavar="N", help="Days to add to every date.")] = None,
    formats: Annotated[
        str, Option(metavar="LIST", help=f"Any of {listing(FORMATS)}, separated by commas.")
    ] = "pdf,html",
    out: Out = DEFAULT_OUT,
    config: ConfigPath = None,
) -> None:
    """Test somebody else's VaR and ES against the profit and loss, and write a validation report.

    Example: riskbrief backtest vendor.csv --series VENDOR
    """
    wanted, settings = parse_formats(formats), read_config(config).common
    if not wanted <= set(FORMATS):
        raise InputError(f"a backtest is written as {listing(FORMATS)}, not as {min(wanted - set(FORMATS))}")
    request = backtest_request(
        file,
        settings,
        series,
        {"timing": timing, "level": level, "var_sign": var_sign, "var_scale": var_scale, "model": model}
        | {"var_column": var_column, "pnl_column": pnl_column, "pnl_sign": pnl_sign}
        | {"date_column": date_column, "date_order": date_order, "decimal": decimal, "encoding": encoding}
        | {"sheet": sheet, "timezone": timezone, "shift_days": shift_days},
    )
    show_edition(build_backtest(request, settings, out, wanted))
    if not is_indexed(store_of(out, request.inputs.series)):
        write_index(out)
