"""The options of `build` and `backfill` that stand for settings under [data]."""

import datetime
from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Any

from typer import Option

from riskbrief.report.cli.options import iso_date

Flags = dict[str, object]  # by the setting's name


def _text(metavar: str, description: str) -> object:
    return Annotated[str | None, Option(metavar=metavar, help=description)]


_OTHER_SHEET = _text("NAME", "The sheet to read, if that file is a workbook.")
_OPTIONS = {
    "series": _text("ID", "FRED id, SP500 by default. With --prices it only names the series."),
    "prices": _text("FILE|FOLDER", "Read daily closes from this file instead of FRED. A book may have a folder."),
    "holdings": _text("FILE", "Report on the book in this file of holdings. --series names it."),
    "fx": _text("FILE|fred", "A book's exchange rates."),
    "currency": _text("CODE", "The currency in which a book is reported, such as USD."),
    "column": _text("NAME", "The file's column of closes, by name or number."),
    "implied_vol": _text("ID|FILE|none", "Implied volatility; VIXCLS by default for SP500 from FRED."),
    "implied_column": _text("NAME", "The column of the implied-volatility file."),
    "panel": _text("FILE", "Closes of many assets, for the panel study."),
    "asset_column": _text("NAME", "The column of assets, in a file with a row for each asset and day."),
    "panel_column": _text("NAME", "The column of closes in such a file."),
    "date_column": _text("NAME", "The column of dates, if a file has several."),
    "demo": Annotated[bool | None, Option("--demo", help="Use the S&P 500 history of the demo extra.")],
    "demo_book": Annotated[bool | None, Option("--demo-book", help="Use a hedged book of the demo's stocks.")],
    "start": Annotated[
        datetime.date | None,
        Option(parser=iso_date, metavar="DATE", help="First day of the window, if not ten years back."),
    ],
    "date_order": _text("dmy|mdy|ymd", "Order of day, month and year, if a file does not show it."),
    "decimal": _text("point|comma", "Decimal mark, if a file does not show it."),
    "encoding": _text("NAME", "Encoding of a file that is not Unicode or Windows-1252."),
    "sheet": _text("NAME", "The workbook's sheet of closes."),
    "implied_sheet": _OTHER_SHEET,
    "panel_sheet": _OTHER_SHEET,
    "timezone": _text("ZONE", "The exchange's zone, for timestamps written in another."),
    "shift_days": Annotated[
        int | None, Option(metavar="N", help="Days to add to the file's dates: 1 for bars stamped the evening before.")
    ],
    "calendar": _text("NAME", "Trading days: an exchange's code, weekdays, or 'every day'."),
    "max_gap_days": Annotated[
        int | None, Option(metavar="N", help="Most trading days in a row that may lack a close; 10 by default.")
    ],
}


def with_data_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Typer reads a command's options from its signature, so these take the place of its parameter `flags` there."""

    @wraps(command)
    def run(**options: Any) -> None:
        flags = {name: options.pop(name) for name in _OPTIONS}
        command(flags=flags, **options)

    flags = [Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=kind) for name, kind in _OPTIONS.items()]
    own = signature(command)
    listed = [each for name, other in own.parameters.items() for each in (flags if name == "flags" else [other])]
    vars(run)["__signature__"] = own.replace(parameters=listed)
    return run
