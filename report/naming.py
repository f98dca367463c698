"""One name, one asset: name a file that was given no name, and keep other prices out of a series' editions."""

from pathlib import Path

from msgspec.structs import replace

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.inputs import Inputs
from riskbrief.analysis.same_asset import same_asset
from riskbrief.report.config import Config, ConfigFile
from riskbrief.report.editions.edition import Edition
from riskbrief.report.editions.store import EditionStore, store_of
from riskbrief.report.sources.files.read import read_prices, source_of
from riskbrief.report.sources.request import DataSettings
from riskbrief.report.sources.series import Loaded, Series


def named_series(file: ConfigFile, out: Path, **flags: object) -> list[Config]:
    """The settings of each series, with the name under which its editions are stored."""
    return [
        replace(each, data=replace(each.data, series=_name_of_file(Path(each.data.prices), each.data, out)))
        if each.data.prices and not (each.data.series or each.data.is_book)
        else each
        for each in file.series(**flags)
    ]


def _name_of_file(path: Path, data: DataSettings, out: Path) -> str:
    """The file's own name, unless it holds the default series, by its heading or by its returns."""
    name = source_of(path).name
    own, usual = Path(name).stem[:100], store_of(out, data.name)
    latest = None if usual.holds_backtests() else usual.latest()
    if store_of(out, own).names():
        return own
    if latest and latest.inputs.source.name == name:
        return data.name
    try:
        closes = read_prices(path, data)
    except InputError:  # the build reports it, to the operator of the series that has been running
        return data.name if latest else own
    return data.name if closes.source.column == data.name or (latest and _continues(closes, latest)) else own


def _continues(closes: Series, latest: Edition) -> bool | None:
    """The whole history is compared, so that a window long before the latest edition's is still recognised."""
    earlier: Inputs = latest.inputs
    return same_asset(replace(earlier, source=closes.source, prices=closes.prices), earlier)


def as_continuation(loaded: Loaded, latest: Edition | None) -> Loaded:
    """The prices under the title that the series has had. Another asset would be judged against its forecasts."""
    if latest is None:
        return loaded
    if latest.manifest.currency is not None:
        raise InputError(
            f"{latest.folder.parent} holds editions of a book; give these prices another name with --series"
        )
    closes, earlier = loaded.closes, latest.inputs.source
    if not (same := _continues(closes, latest)):
        fault = "holds editions of other prices" if same is False else "has no day in common with these prices"
        raise InputError(
            f"{latest.folder.parent} {fault} (it was built from {earlier.name}); "
            "give these a name of their own with --series, or another folder with --out"
        )
    return replace(
        loaded, closes=replace(closes, source=replace(closes.source, title=closes.source.title or earlier.title))
    )


def check_continues_book(currency: str, latest: Edition | None) -> None:
    """A book's forecasts are stored in money, so later editions must be of a book in the same currency."""
    before = latest.manifest.currency if latest else currency
    if latest and (before is None or (before != currency and currency and before.isalpha())):
        held = "a single series" if before is None else f"a book in {before}"
        raise InputError(
            f"{latest.folder.parent} holds editions of {held}; "
            "give this book a name of its own with --series, or another folder with --out"
        )


def check_same_kind(store: EditionStore, *, is_backtest: bool) -> None:
    """Daily reports and validations of somebody else's forecasts never share a name."""
    if (latest := store.latest()) and latest.manifest.is_backtest != is_backtest:
        held, new = ("daily reports", "backtest") if is_backtest else ("backtests of outside forecasts", "report")
        raise InputError(
            f"{store.folder} holds {held}; "
            f"give this {new} a name of its own with --series, or another folder with --out"
        )
