"""A fortnight of the daily job, through the real commands. Only Quarto's rendering has a stand-in."""

import math
from datetime import date, datetime
from zoneinfo import ZoneInfo

from riskbrief.report.editions.store import store_of
from tests.support.documents import skip_quarto
from tests.support.fred_server import KEY, FredServer
from tests.support.markets import invented_market
from tests.support.smtp_server import text_of

CRO, DESK, LEAVER, BOARD, OPS = (f"{name}@example.com" for name in ("cro", "desk", "leaver", "board", "ops"))
# June 2024: the 10th is a Monday, and the market is shut on the 19th.
RETURNS = {10: 0.002, 11: -0.001, 12: 0.003, 13: -0.05, 14: 0.004, 17: -0.002, 18: 0.001, 20: 0.002, 21: 0.001, 24: 0.0}


def june(day):
    return date(2024, 6, day)


def market():
    prices, implied = invented_market(1100, last=june(7))
    closes, levels = (dict(zip(each.dates, each.closes, strict=True)) for each in (prices, implied))
    close = prices.closes[-1]
    for day, move in RETURNS.items():
        close = closes[june(day)] = round(close * math.exp(move), 2)
        levels[june(day)] = implied.closes[-1]
    return closes, levels


def heads(smtp, address):
    return [subject.split(": 99%")[0].split(": backtest")[0] for subject in smtp.subjects(address)]


def test_every_mailbox_holds_exactly_what_it_should(desk, smtp, monkeypatch, tmp_path):
    skip_quarto(monkeypatch, charts=False)
    (share := tmp_path / "share").mkdir()
    closes, levels = market()

    def configure(*to):
        desk.configure({"report": {"chapters": []}}, to=[*to], alerts_only=[BOARD], operator=[OPS], drop="share")

    def at(day, hour, *commands):
        fred.now = datetime(2024, 6, day, hour, 40, tzinfo=ZoneInfo("America/Chicago"))
        runs = [desk.run(command) for command in commands or ["daily"]]
        print(fred.now, *(run.output for run in runs))  # the job's log, shown if the test fails
        return [run.exit_code for run in runs]

    with FredServer(keyed=True) as fred:
        fred.serve("SP500", closes)
        fred.serve("VIXCLS", levels)
        configure(CRO, DESK, LEAVER)
        assert at(10, 19) + at(10, 20) == [0, 0]

        smtp.fail(DESK, "451 Greylisted", times=1)
        assert at(11, 19) + at(11, 20) == [1, 0]

        assert at(12, 19, "build", "send") == [0, 0]
        closes[june(12)] = round(closes[june(12)] * 0.99, 2)
        fred.revise("SP500", june(12), closes[june(12)])
        assert at(13, 6) + at(13, 7) == [0, 0]

        fred.fail(503)  # for two closes, the first of them a crash
        assert at(13, 19) + at(14, 6) + at(14, 19, "build", "send") == [1, 1, 1, 3]
        fred.recover()
        assert at(15, 6) + at(15, 19) + at(16, 19) == [0, 0, 0]

        smtp.fail(LEAVER, "550 No such user")
        assert at(17, 19) + at(17, 20) + at(18, 19) + at(19, 19) == [1, 1, 1, 1]
        configure(CRO, DESK)
        assert at(19, 20) + at(20, 19) == [0, 0]

        fred.serve("SP500", {day: close for day, close in closes.items() if day <= june(20)})
        assert at(21, 19) + at(24, 6, "build", "send") + at(24, 7) == [0, 3, 3, 3]
        fred.serve("SP500", closes)
        assert at(24, 19) == [0]

    daily = [f"SP500 {june(day)}" for day in (10, 11, 12, 14, 17, 18, 20, 24)]
    daily.insert(3, f"Correction: SP500 {june(12)}")
    assert heads(smtp, CRO) == heads(smtp, DESK) == daily
    assert heads(smtp, LEAVER) == daily[:5]
    assert heads(smtp, BOARD) == [f"Alert: SP500 {june(14)}"]
    crash = "The loss went beyond the 99% VaR on 13 June 2024."
    assert [crash in text_of(each) for each in smtp.inbox(BOARD) + smtp.inbox(CRO)[3:6]] == [True, False, True, False]
    trouble, over = "riskbrief needs attention: SP500", "riskbrief recovered: SP500"
    assert smtp.subjects(OPS) == [trouble, over, trouble, trouble, over, trouble, over, trouble, over]
    causes = ["451 Greylisted"] * 2 + ["HTTP 503", "is stale", "HTTP 503"] + ["550 No such user"] * 2 + ["is stale"] * 2
    assert all(cause in text_of(message) for cause, message in zip(causes, smtp.inbox(OPS), strict=True))
    assert len(smtp.received) == 9 + 9 + 5 + 1 + 9

    for message, head in zip(smtp.inbox(CRO), daily, strict=True):
        assert [part.get_content() for part in message.iter_attachments()] == [f"report of {head[-10:]}".encode()]
        assert KEY not in text_of(message) + text_of(message, "html")
    store = store_of(desk.out, "SP500")
    assert [name[8:] for name in store.names() if store.find(name).manifest.backfilled] == ["13", "21"]
    dropped = ["10", "11", "12", "12.r2", "14", "17", "18", "20", "24"]
    assert sorted(path.stem.removeprefix("SP500_2024-06-") for path in share.glob("*.pdf")) == dropped
