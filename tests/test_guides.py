"""Follow each walk-through of docs/guides, with its commands and settings as the page prints them."""

import csv
import re
from datetime import UTC, date, datetime
from pathlib import Path

import pytest

from riskbrief.report import clock
from tests.support.books import factor_closes, write_wide
from tests.support.commands import invoke
from tests.support.documents import skip_quarto
from tests.support.fred_server import KEY, FredServer
from tests.support.manual import Guide
from tests.support.markets import invented_market, weekdays
from tests.support.outside import times, vendor_columns, write_columns
from tests.support.smtp_server import SmtpServer

THURSDAY, FRIDAY = date(2026, 11, 12), date(2026, 11, 13)
FRIDAY_MORNING, SATURDAY_MORNING = (datetime(2026, 11, day, 6, tzinfo=UTC) for day in (13, 14))


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    skip_quarto(monkeypatch, charts=False)


def rows_of(series, table):
    return list(csv.DictReader(Path(f"editions/{series}/latest/tables/{table}.csv").read_text().splitlines()))


def test_the_index_by_mail_every_morning(tmp_path):
    prices, implied = invented_market(330, last=FRIDAY)
    with FredServer() as fred, SmtpServer("starttls", tmp_path, password="your-password") as smtp:
        fred.serve("SP500", prices)
        fred.serve("VIXCLS", implied)
        fred.now = FRIDAY_MORNING
        server = f'"127.0.0.1"\nport = {smtp.port}\nca_file = "{smtp.ca_file}"'
        guide = Guide("daily-mail.md", {'"smtp.example.com"': server, "your-key": KEY})
        guide.follow("Say who gets it")
        guide.follow("Add the secrets")
        guide.follow("Run it once")
        assert all(request.query["api_key"] == KEY for request in fred.requests)

        # The scheduled command then runs twice on that close, and twice on the next.
        job = re.search(r"(?m)^[^#].*riskbrief (daily [^>]*)", guide.follow("Schedule it"))[1]
        for fred.now in (FRIDAY_MORNING, FRIDAY_MORNING, SATURDAY_MORNING, SATURDAY_MORNING):
            guide.type(f"riskbrief {job}")
        assert "up to date" in guide.follow("Watch it")

        first, second = smtp.inbox("you@example.com")
        assert "VaR" in first["Subject"]
        assert "USD" in first.get_body(["plain"]).get_content()
        attached = [part.get_filename() for mail in (first, second) for part in mail.iter_attachments()]
        assert attached == [f"SP500_{THURSDAY}.pdf", f"SP500_{FRIDAY}.pdf"]
        assert not smtp.inbox("oncall@example.com")
    assert not guide.steps


def test_a_portfolio_from_a_holdings_file(monkeypatch):
    closes = dict(zip(("SPY", "IEF", "GLD"), factor_closes(3, 302).values(), strict=True))
    write_wide(Path("prices.csv"), {name: each[:-1] for name, each in closes.items()}, weekdays(301, THURSDAY))
    monkeypatch.setattr(clock, "now", lambda: FRIDAY_MORNING)
    guide = Guide("portfolio.md")
    guide.follow("List the holdings")
    guide.follow("Add the prices")
    guide.follow("Build the report")
    values = {row["instrument"]: float(row["value"]) for row in rows_of("FUND", "positions")}
    assert values["SPY"] == pytest.approx(9000 * closes["SPY"][-2])
    assert values.keys() == closes.keys()
    assert f"−{2000 * closes['SPY'][-2]:,.0f}" in guide.follow("Try a trade")

    write_wide(Path("prices.csv"), closes, weekdays(302, FRIDAY))
    Path("holdings.csv").write_text(Path("holdings.csv").read_text().replace("9000", "7000"))
    monkeypatch.setattr(clock, "now", lambda: SATURDAY_MORNING)
    printed = guide.follow("Run it again")
    assert all(cause in printed for cause in ("trades", "price and currency moves", "volatility and correlation"))
    assert not guide.steps


def test_a_vendors_var():
    days, pnl, var = vendor_columns().values()
    write_columns(Path("vendor.csv"), {"date": days, "pnl": pnl, "var_99": var})
    made_at_the_close = vendor_columns(early=True)["var_99"]
    write_columns(
        Path("export.csv"), {"COB date": days, "Clean P&L": pnl, "VaR (000s)": times(-0.001, made_at_the_close)}
    )
    guide = Guide("vendor-var.md")
    guide.follow("Save the figures")
    guide.follow("Run the tests")
    exceptions = {str(day) for day, profit, limit in zip(days, pnl, var, strict=True) if -profit > limit}
    assert exceptions
    assert {row["date"] for row in rows_of("VENDOR", "exceptions")} == exceptions

    refusal = invoke("backtest", "export.csv")
    assert all(option in refusal.output for option in ("--timing", "--level", "--var-sign", "--var-scale"))
    guide.follow("own export")
    assert {row["date"] for row in rows_of("EXPORT", "exceptions")} == exceptions

    Path("vendor.csv").unlink()
    assert "verified" in guide.follow("auditor")
    assert not guide.steps
