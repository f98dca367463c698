"""Random series in random dialects give the same closes back; damage gives a message and never a traceback."""

import csv
import io
from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.inputs import Prices
from riskbrief.analysis.settings import Settings
from riskbrief.report.sources.files.read import read_panel, read_prices
from riskbrief.report.sources.load import load
from riskbrief.report.sources.request import DataSettings
from riskbrief.report.sources.window import inputs_at
from tests.support.markets import weekdays

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=200)
DATE_FORMATS = [
    *("%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%m/%d/%y", "%d.%m.%y", "%d-%b-%y"),
    *("%b %d, %Y", "%d %B %Y", "%A, %B %d, %Y", "%Y-%m-%d 00:00:00-05:00", "%Y-%m-%dT21:00:00Z", "%m/%d/%Y 4:00 PM"),
]
HEADINGS = [
    ("Date", "Close", "Open"),
    ("DATE", "ADJ CLOSE", "CLOSE"),
    ("Datum", "Schlusskurs", "Eröffnung"),
    ("Date", "Clôture (€)", "Plus haut"),
    ("observation_date", "Société Générale", "Volume"),
]
MARKS = [(".", ""), (".", ","), (".", "'"), (",", ""), (",", "."), (",", " "), (",", "\xa0")]


def one_of(*values):
    return st.sampled_from(values)


@st.composite
def saved_series(draw):
    """A series, and the bytes of a file that holds it."""
    dates = weekdays(draw(st.integers(25, 45)), draw(st.dates(date(1975, 1, 1), date(2025, 1, 1))))
    rng = draw(st.randoms(use_true_random=True))
    size, places = 10 ** draw(st.integers(0, 6)), draw(one_of(1, 2, 4, 6))
    closes = tuple(round(size * rng.uniform(0.5, 5), places) for _ in dates)
    decimal, thousands = draw(one_of(*MARKS))
    money, date_format = draw(one_of("{}", "${}", "{} €", "USD {}")), draw(one_of(*DATE_FORMATS))

    def number(value):
        return money.format(f"{value:,.{places}f}".translate({ord(","): thousands, ord("."): decimal}))

    blank = draw(one_of("", ".", "null", "#N/A", "-"))
    rows = [[day.strftime(date_format), number(close), number(7)] for day, close in zip(dates, closes, strict=True)]
    rows.append([date.fromordinal(dates[-1].toordinal() + 3).strftime(date_format), blank, blank])
    rows = [list(draw(one_of(*HEADINGS))), *rows[:: draw(one_of(1, -1))]]
    order = draw(one_of((0, 1), (1, 0), (0, 1, 2), (0, 2, 1), (2, 0, 1)))
    rows = [[row[index] for index in order] for row in rows]
    rows.insert(draw(st.integers(0, len(rows))), [])
    above = draw(one_of([], [["Prices, as of 2025-01-02"], []], [["# exported; by, a tool"]], [["Currency", "EUR"]]))
    below = draw(one_of([], [[], ["© An exchange, 2025"]], [["Source", "a vendor"]]))
    writer = csv.writer(
        text := io.StringIO(),
        delimiter=draw(one_of(*",;\t|")),
        lineterminator=draw(one_of("\n", "\r\n", "\r")),
        quoting=draw(one_of(csv.QUOTE_MINIMAL, csv.QUOTE_ALL)),
    )
    writer.writerows(above + rows + below)
    return Prices(dates, closes), text.getvalue().encode(draw(one_of("utf-8", "utf-8-sig", "utf-16", "cp1252")))


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("dialects") / "prices.csv"


@SEEDED
@given(saved=saved_series())
def test_the_same_closes_come_back_however_they_were_saved(path, saved):
    prices, content = saved
    path.write_bytes(content)
    assert read_prices(path, DataSettings()).prices == prices


SCRAPS = st.binary(max_size=4) | one_of(*(text.encode() for text in (*'",;\n.-0e%', "²", "٣", "e99", "9" * 30, "[{")))


@SEEDED
@given(saved=saved_series(), edits=st.lists(st.tuples(st.floats(0, 1), one_of(0, 1, 9, 9999), SCRAPS), max_size=5))
def test_a_damaged_file_gives_sound_closes_or_a_one_line_message(path, saved, edits):
    content = saved[1]
    for share, length, scrap in edits:
        at = int(share * len(content))
        content = content[:at] + scrap + content[at + length :]
    path.write_bytes(content)
    with suppress(InputError):
        read_panel(path, DataSettings())
    try:
        prices = inputs_at(load(DataSettings(prices=str(path)), None, None, None), None, Settings()).prices
    except InputError as error:
        message = str(error)
    else:
        message = "accepted"
        assert list(prices.dates) == sorted(set(prices.dates))
        assert all(0 < close < float("inf") for close in prices.closes)
    assert len(message.splitlines()) == 1
