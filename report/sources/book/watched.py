"""Add to a book the instruments that its scenarios and limits need, and that it does not hold."""

from msgspec.structs import replace

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.holdings import Book
from riskbrief.analysis.settings import Settings
from riskbrief.report.sources.book.holdings import Row
from riskbrief.report.sources.book.load import LoadedBook


def with_watched(loaded: LoadedBook, book: Book, settings: Settings) -> Book:
    """A shock to something that is not held matters only if the book follows it, so only then are its prices read."""
    followed = [each for each in settings.stress if each.others == "follow"]
    kinds = {name: "security" for each in followed for name in each.shocks}
    kinds |= {name: "yield" for each in followed for name in each.yields}
    kinds |= {name: "security" for limit in settings.limit for name in limit.reference}
    for each in book.today.positions:
        for name in (each.instrument, each.symbol, each.group):
            kinds.pop(name, None)
    if not kinds:
        return book
    from riskbrief.report.sources.book.trades import priced_trades  # loads numpy

    # One point of duration makes a yield a valid position. None of these is held, so no value counts.
    rows = [
        Row("the settings", name, {}, {"value": 1.0} | ({"duration": 1.0} if kind == "yield" else {}), None)
        for name, kind in sorted(kinds.items())
    ]
    yields = {name: "yield" for name, kind in kinds.items() if kind == "yield"}
    try:
        book, watched = priced_trades(
            rows, book, book.today, 0, loaded.market, replace(loaded.settings, kinds=loaded.settings.kinds | yields)
        )
    except InputError as error:
        raise InputError(str(error).replace("The list of trades", "What the scenarios and limits name")) from None
    return replace(book, watched=tuple(watched))
