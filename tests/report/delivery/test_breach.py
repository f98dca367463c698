"""A fortnight of the daily job with a breach in it: who hears that it begins, how old it is, and that it ends."""

import pytest

from tests.report.delivery.test_month import BOARD, CRO, Office
from tests.support.documents import skip_quarto
from tests.support.fred_server import FredServer
from tests.support.smtp_server import text_of

LIMIT = 100_000
SMALL, LARGE = 1e6, 1e8  # positions whose VaR is far within the limit, and far beyond it


@pytest.fixture
def office(desk, quick, monkeypatch):
    skip_quarto(monkeypatch, charts=False)
    with FredServer(keyed=True) as fred:
        yield Office(desk, fred)


def hold(office, position, *days):
    office.configure(position=position, limit=LIMIT)
    assert office.daily(*days) == [0] * len(days)


def texts(office, address):
    return [" ".join(text_of(message).split()) for message in office.smtp.inbox(address)]


def test_a_breach_is_told_when_it_begins_on_each_day_that_it_lasts_and_once_when_it_ends(office):
    hold(office, SMALL, 3, 4)
    hold(office, LARGE, 5, 6, 6, 8, 11)  # one run is repeated, one is on a Saturday, and that of the 10th is missed
    hold(office, SMALL, 12, 13, 14)
    told = {5: "limit breached", 6: "limit breached (day 2)", 7: "limit breached (day 3)"}
    told |= {11: "limit breached (day 5)", 12: "limit breach ended"}
    assert office.heads(BOARD) == [f"Alert: SP500 2024-06-{day:02}: {words}" for day, words in told.items()]
    assert office.heads(CRO) == [
        f"SP500 2024-06-{day:02}: {told.get(day, '')}".rstrip(": ") for day in (3, 4, 5, 6, 7, 11, 12, 13, 14)
    ]
    for mails in (texts(office, BOARD), texts(office, CRO)[2:7]):
        assert "The breach began at this close." in mails[0]
        assert "The breach began on 5 June 2024, and this is its trading day 5." in mails[3]
        assert "ended on 12 June 2024, after 5 trading days from 5 June 2024." in mails[4]
    history = office.edition(14).results.chapters["limits"].tables["limit_history"]
    assert history.where(basis="recomputed")["date"] == ["2024-06-10"]


def test_a_breach_that_began_and_ended_while_no_mail_went_out_is_still_told(office):
    hold(office, SMALL, 3)
    for day, position in {4: LARGE, 5: SMALL}.items():
        office.configure(position=position, limit=LIMIT)
        assert office.run(day, 19, "build").exit_code == 0
    hold(office, SMALL, 6, 7)
    assert office.heads(BOARD) == ["Alert: SP500 2024-06-06: limit breach ended"]
    for text in (texts(office, BOARD)[0], texts(office, CRO)[1]):
        assert "ended on 5 June 2024, after 1 trading day from 4 June 2024." in text


def test_removing_a_breached_limit_is_told_too(office):
    hold(office, LARGE, 3)
    office.configure(position=LARGE)
    assert office.daily(4, 5) == [0, 0]
    assert len(mails := texts(office, BOARD)) == 2
    assert "its limit has been removed or renamed" in mails[1]
