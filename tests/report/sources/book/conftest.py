import msgspec
import pytest

from riskbrief.report.cache import Cache
from riskbrief.report.sources.book.load import load_book
from riskbrief.report.sources.book.settings import BookSettings
from riskbrief.report.sources.request import DataSettings
from tests.support.books import factor_closes, write_wide


@pytest.fixture
def load(tmp_path):
    """Load a book from the text of a holdings file. The prices are those of S0 to S4, unless others are given."""
    wide = write_wide(tmp_path / "wide.csv", factor_closes(5, 320))

    def load(holdings, *, prices=wide, book=None, as_of=None, fetch=None, **data):
        if isinstance(holdings, str):
            (tmp_path / "holdings.csv").write_text(holdings)
            holdings = tmp_path / "holdings.csv"
        options = DataSettings(holdings=str(holdings), prices=str(prices), **data)
        return load_book(options, msgspec.convert(book or {}, BookSettings), fetch, Cache(tmp_path / "cache")).at(as_of)

    return load
