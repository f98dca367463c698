"""`riskbrief backtest`."""

from pathlib import Path
from typing import Annotated

import msgspec
from typer import Argument, Option

from riskbrief.analysis.errors import InputError
from riskbrief.report.building.backtest import backtest_inputs, build_backtest
from riskbrief.report.building.run import show_edition
from riskbrief.report.cli.options import DEFAULT_OUT, ConfigPath, Out, parse_formats
from riskbrief.report.config import read_config
from riskbrief.report.editions.index import is_indexed, write_index
from riskbrief.report.editions.store import store_of
from riskbrief.report.sources.files.read import source_of
from riskbrief.report.sources.outside.options import HIGHEST_LEVEL, LOWEST_LEVEL, BacktestOptions
from riskbrief.report.sources.outside.read import read_forecasts
from riskbrief.report.sources.request import DataSettings

FORMATS = frozenset({"pdf", "html", "json"})
_ALLOWED = {
    "timing": "for or on",
    "level": f"a percentage from {LOWEST_LEVEL:g} to {HIGHEST_LEVEL:g}, such as 99",
    "var_sign": "positive or negative",
    "var_scale": "a positive number",
    "pnl_sign": "profit or loss",
    "date_order": "dmy, mdy or ymd",
    "decimal": "point or comma",
    "shift_days": "-1, 0 or 1",
}


def _check(kind: type[BacktestOptions | DataSettings], given: dict[str, object]) -> None:
    for name, value in given.items():
        try:
            msgspec.convert({name: value} | ({"prices": "FILE"} if kind is DataSettings else {}), kind)
        except msgspec.ValidationError as error:
            option = "--" + name.replace("_", "-")
            problem = f"{option} takes {_ALLOWED[name]}, not {value}" if name in _ALLOWED else f"{option}: {error}"
            raise InputError(problem) from None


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
        str, Option(metavar="LIST", help="Any of pdf, html and json, separated by commas.")
    ] = "pdf,html",
    out: Out = DEFAULT_OUT,
    config: ConfigPath = None,
) -> None:
    """Test somebody else's VaR and ES against the profit and loss, and write a validation report.

    Example: riskbrief backtest vendor.csv --series VENDOR
    """
    source, wanted, settings = source_of(file), parse_formats(formats), read_config(config).common
    if not wanted <= FORMATS:
        raise InputError(f"a backtest is written as pdf, html and json, not as {min(wanted - FORMATS)}")
    name = series or Path(source.name).stem[:100] or "backtest"
    meaning: dict[str, object] = {"timing": timing, "level": level, "var_sign": var_sign, "var_scale": var_scale}
    meaning |= {"var_column": var_column, "pnl_column": pnl_column, "pnl_sign": pnl_sign, "model": model}
    spelling: dict[str, object] = {"series": name, "date_column": date_column, "date_order": date_order}
    spelling |= {
        "decimal": decimal,
        "encoding": encoding,
        "sheet": sheet,
        "timezone": timezone,
        "shift_days": shift_days,
    }
    _check(BacktestOptions, meaning)
    _check(DataSettings, spelling)
    outside = read_forecasts(
        file,
        msgspec.convert(spelling | {"prices": source.name or name}, DataSettings),
        msgspec.convert(meaning, BacktestOptions),
    )
    show_edition(build_backtest(backtest_inputs(outside, name, source, settings.settings), settings, out, wanted))
    if not is_indexed(store_of(out, name)):
        write_index(out)
