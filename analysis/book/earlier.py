"""What a later edition of a book takes over from an earlier one. This needs no numpy."""

from msgspec.structs import replace

from riskbrief.analysis.holdings import AS_HELD_DAYS, Book, Earlier, Snapshot
from riskbrief.analysis.results import Results


def as_valued(book: Book, results: Results) -> Snapshot:
    """Return an edition's holdings with the values that it gave them, which a later share split cannot alter."""
    table = results.chapters["positions"].tables["positions"]
    values = dict(zip(table["instrument"], table["value"], strict=True))
    positions = tuple(replace(each, value=values[each.instrument]) for each in book.today.positions)
    return Snapshot(results.date, positions, book.today.excluded)


def held_before(book: Book, issued: Book, results: Results) -> tuple[Snapshot, ...]:
    """Return the holdings up to an issued edition that the book's own file lacks, as far back as they are tested."""
    known = [*(each for each in issued.snapshots if each.date < results.date), as_valued(issued, results)]
    known = [each for each in known if each.date < book.snapshots[0].date]
    reach = book.dates[-AS_HELD_DAYS - 1 :][0]
    return tuple(known[max(0, sum(each.date <= reach for each in known) - 1) :])


def earlier_of(book: Book, previous: Snapshot, snapshots: tuple[Snapshot, ...], *stored: Book) -> Earlier:
    """Gather the closes and rates that the earlier holdings need and the book lacks. Later `stored` books win."""
    positions = [position for snapshot in (previous, *snapshots) for position in snapshot.positions]
    symbols = {symbol for each in positions for symbol in (each.symbol, each.proxy)} - book.closes.keys()
    currencies = {each.currency for each in positions} - book.rates.keys()
    closes = {name: packed for each in stored for name, packed in each.closes.items() if name in symbols}
    rates = {code: packed for each in stored for code, packed in each.rates.items() if code in currencies}
    return Earlier(
        previous=previous, snapshots=snapshots, closes=dict(sorted(closes.items())), rates=dict(sorted(rates.items()))
    )
