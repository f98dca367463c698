"""`riskbrief whatif`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from riskbrief.analysis.errors import InputError
from riskbrief.report.cli.options import DEFAULT_OUT, ConfigPath, Out, WhichSeries, chosen_edition
from riskbrief.report.config import read_config
from riskbrief.report.editions.store import stores_in


def whatif(
    trades: Annotated[
        Path | None, Argument(metavar="[FILE]", help="Trades, written like holdings: a sale is negative.")
    ] = None,
    *,
    value: Annotated[
        list[str] | None, Option(metavar="NAME=SUM", help="Buy this much, or sell if negative. May be repeated.")
    ] = None,
    quantity: Annotated[
        list[str] | None, Option(metavar="NAME=UNITS", help="The same, in shares or contracts.")
    ] = None,
    close: Annotated[list[str] | None, Option(metavar="NAME", help="Close this position altogether.")] = None,
    prices: Annotated[
        str | None, Option(metavar="FILE|FOLDER", help="Prices of what the book does not hold, if not in the settings.")
    ] = None,
    series: WhichSeries = None,
    out: Out = DEFAULT_OUT,
    config: ConfigPath = None,
) -> None:
    """Print a book's VaR, ES and limits after some trades, from its latest edition. Nothing is stored.

    Example: riskbrief whatif --value SPY=-1000000 --close TSLA
    """
    if not (trades or value or quantity or close):
        raise InputError("name some trades: a file, or --value, --quantity or --close")
    file = read_config(config)
    books = [store.folder.name for store in stores_in(out) if (x := store.latest()) and x.manifest.currency is not None]
    edition = chosen_edition(out, file, series or (books[0] if len(books) == 1 else None), None)
    from riskbrief.report.what_if import what_if_text

    own = file.series(series=edition.manifest.series)[0]
    print(
        what_if_text(edition, own, prices, trades, {"value": value or [], "quantity": quantity or []}, close or []),
        end="",
    )
