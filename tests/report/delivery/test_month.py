"""The daily job as it is lived: `riskbrief daily` against loopback servers, with data that is late, wrong or absent."""

import math
from datetime import date, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import holidays
import pytest

from riskbrief.analysis.inputs import Prices
from riskbrief.report.editions.store import store_of
from riskbrief.report.secrets import PASSWORD
from tests.support.desk import Desk
from tests.support.documents import skip_quarto
from tests.support.fred_server import FredServer
from tests.support.markets import invented_market, write_csv
from tests.support.smtp_server import SmtpServer, text_of

CRO, BOARD, OPS = (f"{name}@example.com" for name in ("cro", "board", "ops"))
SHUT = holidays.financial_holidays("NYSE")
TROUBLE, OVER = "riskbrief needs attention: SP500", "riskbrief recovered: SP500"


def june(day):
    """2024: the 3rd is a Monday, and the market is shut on the 19th."""
    return date(2024, 6, day)


DAYS = [day for day in range(3, 29) if june(day).weekday() < 5 and day != 19]


class Office:
    """A desk with a market. FRED has each close in the evening, and its VIX at 08:37 on the next business day."""

    def __init__(self, desk, fred):
        self.desk, self.fred, self.smtp = desk, fred, desk.smtp
        self.start_with(440)
        self.returns, self.errors, self.withheld = {day: 0.004 * (-1) ** day for day in DAYS}, {}, set()
        self.vix_until, self.file = date.max, None
        self.configure()

    def start_with(self, days):
        prices, self.implied = invented_market(days, last=date(2024, 5, 31))
        traded = [(day, close) for day, close in zip(prices.dates, prices.closes, strict=True) if day not in SHUT]
        self.prices = Prices(*zip(*traded, strict=True))

    def configure(self, data=None, **report):
        tables = {"data": data or {}, "report": {"chapters": [], **report}}
        self.desk.configure(tables, to=[CRO], alerts_only=[BOARD], operator=[OPS])

    def closes(self):
        closes, close = dict(zip(self.prices.dates, self.prices.closes, strict=True)), self.prices.closes[-1]
        for day, move in self.returns.items():
            close *= math.exp(move)
            if day not in self.withheld:
                closes[june(day)] = round(close * self.errors.get(day, 1), 2)
        return closes

    def run(self, day, hour=19, *command):
        self.fred.now = now = datetime(2024, 6, day, hour, 40, tzinfo=ZoneInfo("America/Chicago"))
        levels = dict(zip(self.implied.dates, self.implied.closes, strict=True))
        levels |= {june(each): self.implied.closes[-1] + each % 3 for each in DAYS}
        this_morning = (now - timedelta(hours=8, minutes=37)).date()
        posted = min(self.vix_until, this_morning - timedelta({5: 2, 6: 3}.get(this_morning.weekday(), 1)))
        self.fred.serve("SP500", self.closes())
        self.fred.serve("VIXCLS", {when: level for when, level in levels.items() if when <= posted})
        result = self.desk.run(*command or ["daily"])
        print(now, result.output)  # the job's log, shown if the test fails
        return result

    def daily(self, *days):
        return [self.run(day).exit_code for day in days]

    def save(self, until, name="p.csv", extra=None):
        closes = {day: close for day, close in self.closes().items() if day <= june(until)} | (extra or {})
        write_csv(self.desk.folder / name, Prices(tuple(closes), tuple(closes.values())), "Close")

    def edition(self, day, series="SP500"):
        return store_of(self.desk.out, series).on(june(day))

    def summary(self, day):
        return self.edition(day).results.chapters["summary"]

    def heads(self, address):
        return [subject.partition("99% VaR")[0].rstrip(":; ") for subject in self.smtp.subjects(address)]


@pytest.fixture
def office(desk, quick, monkeypatch):
    skip_quarto(monkeypatch, charts=False)
    with FredServer(keyed=True) as fred:
        yield Office(desk, fred)


def test_a_month_gives_one_right_mail_for_each_close_and_a_correction_only_for_a_real_change(office):
    for day in (3, 4):
        assert [office.run(day).exit_code, office.run(day + 1, 10).exit_code] == [0, 0]  # VIX has come by 10:40
    office.vix_until = june(3)  # then it is two mornings late
    assert office.daily(5) == [0]
    office.vix_until = date.max
    assert office.run(5, 23).exit_code == 0
    office.withheld = {6}  # a close that comes after midnight
    assert office.daily(6) == [0]
    office.withheld = set()
    assert [office.run(7, 3).exit_code, *office.daily(7, 8, 10)] == [0] * 4
    office.errors = {11: 0.9}  # a bad tick, corrected before the market opens
    assert office.daily(11) == [0]
    office.errors = {}
    assert [office.run(12, 6).exit_code, *office.daily(12)] == [0, 0]
    office.fred.fail(503)
    assert office.daily(13) == [1]
    office.fred.recover()
    assert office.daily(14, 17, 18, 19, 20, 21, 24, 25, 26, 27, 28) == [0] * 11

    expected = [f"SP500 {june(day)}" for day in DAYS if day != 13]
    expected[6:7] = [
        "SP500 2024-06-11: exception, check the prices",
        "Correction: SP500 2024-06-11: earlier alert withdrawn",
    ]
    assert office.heads(CRO) == expected
    assert office.heads(BOARD) == [f"Alert: {expected[6]}", expected[7]]
    assert office.smtp.subjects(OPS) == [TROUBLE, OVER] * 2
    assert "without the doubtful move" in text_of(office.smtp.inbox(OPS)[0])
    used = [day for day in DAYS if office.summary(day).findings["implied_volatility"] == "used"]
    assert used == DAYS
    # What was mailed is what is tested.
    mailed = {each["Subject"].split("SP500 ")[1][:10]: each["Subject"] for each in office.smtp.inbox(CRO)}
    tested = office.edition(28).results.chapters["recent_days"].tables["recent_days"].rows
    pairs = [(mailed[row["date"]], after["var_99"]) for row, after in pairwise(tested) if row["date"] in mailed]
    assert [f"99% VaR {1 - math.exp(-var):.2%}" in subject for subject, var in pairs] == [True] * len(pairs)
    assert len(pairs) == len(DAYS) - 1


def test_a_revision_after_the_day_has_begun_does_not_replace_the_issued_forecast(office):
    office.daily(3)
    mailed = office.summary(3).values["var_99"]
    office.returns |= {3: -0.02, 4: -1.05 * mailed}
    office.run(4, 12)
    assert office.summary(3).values["var_99"] > 1.05 * mailed
    assert f"A 99% VaR of {1 - math.exp(-mailed):.2%} was already issued" in text_of(office.smtp.inbox(CRO)[1])
    office.daily(4)
    assert office.summary(4).values["last_var_99"] == mailed
    assert office.heads(BOARD) == ["Alert: SP500 2024-06-04: exception"]


def test_a_wrong_close_that_raised_the_var_cannot_hide_the_next_days_exception(office):
    office.start_with(1100)
    office.returns[5], office.errors = -0.045, {4: 1.5}
    office.daily(3, 4)
    assert office.summary(4).values["var_99"] > 0.045
    office.errors = {}
    office.daily(5, 6)
    assert [head[:34] for head in office.heads(BOARD)] == ["Alert: SP500 2024-06-05: exception"]
    assert "from a close that has since been corrected" in text_of(office.smtp.inbox(CRO)[2])
    assert office.edition(6).results.chapters["exceptions"].tables["exceptions"]["date"][0] == "2024-06-05"


def test_a_close_ten_times_too_high_stops_the_job_and_its_exception_is_told_once_it_is_corrected(office):
    office.returns[4], office.errors = -0.045, {4: 10}
    assert office.daily(3, 4) == [0, 2]
    office.errors = {}
    assert office.daily(5) == [0]
    assert office.smtp.subjects(OPS) == [TROUBLE, OVER]
    assert "beyond the 99% VaR on 4 June 2024" in text_of(office.smtp.inbox(BOARD)[0])


def test_a_correction_that_comes_with_the_next_close_withdraws_false_alerts_and_raises_true_ones(office):
    office.configure(position=1e6, limit=40_000)
    office.errors = {4: 0.9}
    office.daily(3, 4)
    office.returns[6], office.errors = -0.03, {6: 1.03}
    office.daily(5, 6)
    office.errors = {}
    office.configure()
    office.daily(7)
    false, withdrawal, true = office.smtp.inbox(BOARD)
    assert "limit breached, exception" in false["Subject"]
    for message in (withdrawal, office.smtp.inbox(CRO)[2]):
        assert "The alert for 4 June 2024 is withdrawn: on the corrected prices, the loss" in text_of(message)
        assert "the limit was not breached" in text_of(message)
    assert "beyond the 99% VaR on 6 June 2024" in text_of(true)


def test_a_file_that_stops_goes_stale_everywhere_unless_it_is_always_late(office):
    office.configure({"series": "SP500", "prices": "p.csv"})
    office.save(until=3)
    built = office.run(14, 19, "build")
    assert (built.exit_code, "is 9 trading days behind" in built.stderr) == (0, True)
    assert office.smtp.received == []
    assert [office.run(14, 19, *each).exit_code for each in (["daily"], ["send"], ["status", "--check"])] == [3] * 3
    assert (office.smtp.subjects(OPS), office.heads(CRO)) == ([TROUBLE], [])
    assert "up to date" not in office.run(14, 19, "status").stdout
    office.save(until=12)
    assert office.daily(14) == [3]
    office.configure({"series": "SP500", "prices": "p.csv", "late_days": 1})
    assert office.daily(14) == [0]
    assert (office.smtp.subjects(OPS), office.heads(CRO)) == ([TROUBLE, OVER], ["SP500 2024-06-12"])


def test_the_overview_does_not_rank_a_stale_file(office):
    office.save(until=3, name="old.csv")
    office.save(until=14, name="new.csv")
    office.desk.configure({"series": [{"id": "OLD", "prices": "old.csv"}, {"id": "NEW", "prices": "new.csv"}]})
    result = office.run(14, 19, "build", "--formats", "json")
    assert (result.exit_code, "1 of 2 series are current" in result.stdout) == (0, True)
    assert "old.csv is stale" in (office.desk.out / "_overview/overview.json").read_text()


def test_a_close_dated_in_the_future_is_refused_and_the_real_days_are_sent(office):
    office.configure({"series": "SP500", "prices": "p.csv"})
    office.save(until=3, extra={june(14): office.closes()[june(4)]})
    refused = office.run(4)
    assert (refused.exit_code, "2024-06-14, a trading day that has not begun" in refused.stderr) == (2, True)
    office.save(until=4)
    assert office.daily(4) == [0]
    assert (office.smtp.subjects(OPS), office.heads(CRO)) == ([TROUBLE, OVER], ["SP500 2024-06-04"])
    office.save(until=3)
    assert "the prices end on 2024-06-03, before the edition 2024-06-04" in office.run(5).stderr


def test_a_file_that_stands_in_for_fred_keeps_the_series_and_its_name(office):
    office.daily(3)
    office.save(until=4)
    office.configure({"prices": "p.csv"})
    assert office.daily(4) == [0]
    assert office.heads(CRO) == ["SP500 2024-06-03", "SP500 2024-06-04"]
    assert office.summary(4).values["judged_by"] == "issued"


def test_status_fails_while_mail_is_owed_or_the_operator_is_out_of_reach(office):
    def check(day):
        result = office.run(day, 20, "status", "--check")
        return result.exit_code, result.stdout.splitlines()[0].partition(", ")[2]

    assert check(3)[0] == 1  # there is no edition yet
    office.daily(3)
    assert check(3) == (0, "up to date")
    office.smtp.fail(OPS, "550 No such user")
    assert check(3) == (
        1,
        f"the operator cannot be reached: the server did not take the mail to {OPS}: it answered 550 No such user",
    )
    office.smtp.recover()
    office.smtp.fail(CRO, "451 Later")
    office.daily(4)
    assert check(4) == (1, f"the report is owed to {CRO}")
    assert office.run(4, 20, "status").exit_code == 0
    office.smtp.recover()
    office.daily(4)
    assert (check(4), len(office.smtp.received)) == ((0, "up to date"), 4)


def test_mail_goes_out_once_a_refused_login_is_mended(office, tmp_path, monkeypatch):
    with SmtpServer("starttls", tmp_path, password="right") as smtp:
        office.desk = Desk(tmp_path, smtp)
        office.configure()
        assert office.daily(3, 3, 3, 3) == [1] * 4  # 530: there is no login
        monkeypatch.setenv(PASSWORD, "right")
        assert (office.daily(3), len(smtp.inbox(CRO))) == ([0], 1)


def test_the_terminal_does_not_end_on_a_green_backtest_when_the_limit_is_breached(office):
    office.configure(position=1e6, limit=1e4)
    line, used = office.run(3).stdout.splitlines()[0], office.summary(3).values["limit_used"]
    assert line.endswith(f"NEEDS ATTENTION: limit breached ({used:.0%} used)")


def test_an_exception_in_a_short_history_gives_no_zone_in_the_subject_or_the_body(office):
    office.returns[3] = -0.04
    office.daily(3)
    (message,) = office.smtp.inbox(CRO)
    zone = office.summary(3).findings["traffic_light"]
    assert "exception" in message["Subject"]
    assert ("backtest" in message["Subject"]) == (zone in ("amber", "red"))
    assert ("None yet" in text_of(message)) == (zone == "none")
