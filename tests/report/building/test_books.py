"""A book through the commands, as its holdings file is overwritten from day to day."""

import csv
import json
from datetime import UTC, datetime
from pathlib import Path

import msgspec
import numpy as np
import pytest

from riskbrief.analysis.inputs import Prices
from riskbrief.report import clock
from riskbrief.report.editions.edition import Edition
from tests.support.books import factor_closes, write_wide
from tests.support.commands import files_of, invoke, succeed
from tests.support.documents import skip_quarto, text_of
from tests.support.fred_server import FredServer
from tests.support.markets import weekdays, write_csv
from tests.support.smtp_server import SmtpServer

CLOSES, DATES = factor_closes(4, 330), weekdays(330)
WED, THU, FRI = map(str, DATES[-3:])
BEFORE = "instrument,quantity\nS0,10000\nS1,20000\nS2,-5000\n"
AFTER = "instrument,quantity\nS0,10000\nS2,-5000\nS3,40000\n"


@pytest.fixture(autouse=True)
def _folder(here):
    write_wide(Path("prices.csv"), CLOSES)


def build(holdings, *more, name="FUND", formats="json"):
    Path("holdings.csv").write_text(holdings)
    book = ("--holdings", "holdings.csv", "--prices", "prices.csv", "--series", name, "--currency", "USD")
    succeed("build", *book, "--formats", formats, *more)
    return Edition(Path("editions", name, "latest").resolve())


def rows(edition, table):
    return list(csv.DictReader(edition.read(f"tables/{table}.csv").decode().splitlines()))


def summary(edition):
    return edition.results.chapters["summary"].values


def test_the_last_day_is_judged_on_what_was_held_though_it_has_been_sold():
    first, second = build(BEFORE, "--as-of", THU), build(AFTER)
    pnl = sum(size * np.diff(CLOSES[name])[-1] for name, size in {"S0": 10000, "S1": 20000, "S2": -5000}.items())
    assert summary(second)["last_pnl"] == pytest.approx(pnl)
    assert (summary(second)["last_var_99"], summary(second)["judged_by"]) == (summary(first)["var_99"], "issued")
    assert succeed("verify", second.folder).exit_code == 0


def test_a_sold_instrument_whose_prices_have_gone_is_estimated_and_page_one_says_so():
    build(BEFORE, "--as-of", THU)
    write_wide(Path("prices.csv"), {name: each for name, each in CLOSES.items() if name != "S1"})
    assert "The last day’s result is an estimate for" in text_of(build(AFTER).results)


def test_the_record_as_held_outlasts_the_editions_before_and_a_later_split():
    build(BEFORE, "--as-of", WED)
    build(AFTER, "--as-of", THU)
    write_wide(Path("prices.csv"), CLOSES | {"S0": CLOSES["S0"] / 2})
    last = build(AFTER.replace("S0,10000", "S0,20000"))
    assert [(row["date"], row["issued"]) for row in rows(last, "as_held")] == [(WED, "True"), (THU, "True")]
    pnl = sum(size * np.diff(CLOSES[name])[-1] for name, size in {"S0": 10000, "S3": 40000, "S2": -5000}.items())
    assert summary(last)["last_pnl"] == pytest.approx(pnl)
    assert last.results.chapters["changes"].values["positions_traded"] == 0


def test_a_wrong_price_that_is_corrected_cannot_hide_an_exception():
    fallen = CLOSES | {"S1": np.append(CLOSES["S1"][:-1], 0.9 * CLOSES["S1"][-2])}
    write_wide(Path("prices.csv"), fallen | {"S1": fallen["S1"] * np.where(np.arange(330) == 324, 0.4, 1)})
    inflated = summary(build(BEFORE, "--as-of", THU))["var_99"]
    write_wide(Path("prices.csv"), fallen)
    last = summary(build(BEFORE))
    assert last["last_var_99"] < -last["last_pnl"] < inflated


def test_the_diff_and_page_one_split_the_change_alike_in_both_directions():
    first, second = build(BEFORE, "--as-of", THU), build(AFTER)
    text = succeed("diff", "--formats", "json").stdout
    assert "opened S3; closed S1" in text
    succeed("diff", FRI, THU, "--formats", "json")
    forth, back = (
        json.loads(Path(f"editions/FUND/diffs/{pair}/diff.json").read_text())["headline"]["var_99"]["causes"]
        for pair in (f"{THU}_{FRI}", f"{FRI}_{THU}")
    )
    causes = second.results.chapters["changes"].tables["causes"]
    assert forth == pytest.approx(dict(zip(causes["cause"], causes["part"], strict=True)), abs=0.01)
    assert sum(forth.values()) == pytest.approx(summary(second)["var_99"] - summary(first)["var_99"], abs=0.01)
    assert (forth["revisions"], back) == (0, {cause: -part for cause, part in forth.items()})


def test_whatif_gives_the_next_builds_numbers_and_stores_nothing():
    build(BEFORE)
    stored = files_of(Path("editions"))
    text = succeed("whatif", "--close", "S1", "--quantity", "S3=40000", "--prices", "prices.csv").stdout
    assert files_of(Path("editions")) == stored
    after = summary(build(AFTER, name="AFTER"))
    assert f"{after['var_99']:,.0f}" in next(line for line in text.splitlines() if "VaR 99%" in line)
    for wrong, message in (
        ("--close=NONE", "does not hold"),
        ("--value=S0=1,000", "plain number"),
        ("--value=NEW=1", "No prices"),
    ):
        result = invoke("whatif", "--series", "FUND", wrong)
        assert (result.exit_code, message in result.stderr) == (2, True)


def test_the_order_of_rows_makes_no_new_edition_and_doubling_doubles_every_sum():
    first = build(BEFORE)
    assert build("instrument,quantity\nS2,-5000\nS1,20000\nS0,4000\nS0,6000\n") == first
    double = build("instrument,quantity\nS0,20000\nS1,40000\nS2,-10000\n", name="DOUBLE")
    money = ("value", "standalone_var_99", "component_var_99", "component_es_975", "incremental_var_99")
    one, two = (
        np.array([[float(row[name]) for name in money] for row in rows(each, "positions")]) for each in (first, double)
    )
    assert two == pytest.approx(2 * one)
    assert one[:, 2:4].sum(axis=0) == pytest.approx([summary(first)["var_99"], summary(first)["es_975"]])


@pytest.mark.parametrize("value", [1e6, -1e6])
def test_one_position_has_the_var_of_its_own_series(value):
    write_csv(Path("one.csv"), Prices(DATES, tuple(CLOSES["S0"].tolist())))
    Path("riskbrief.toml").write_text(f"[report]\nposition = {value}\n")
    succeed("build", "--prices", "one.csv", "--series", "ONE", "--formats", "json")
    own = Edition(Path("editions/ONE/latest").resolve()).results.chapters["summary"].tables["headline"]
    book = build(f"instrument,value\nS0,{value}\n")
    assert summary(book)["var_99"] == pytest.approx(own.row(measure="var_99")["money"], rel=1e-6)
    assert invoke("build", "--prices", "one.csv", "--series", "FUND").exit_code == 2
    assert invoke("build", "--holdings", "holdings.csv", "--prices", "prices.csv", "--series", "ONE").exit_code == 2
    assert invoke("diff", book.folder, "editions/ONE/latest").exit_code == 2


def test_backfill_status_overview_and_mail_give_money(monkeypatch):
    skip_quarto(monkeypatch, charts=False)
    monkeypatch.setattr(clock, "now", lambda: datetime(2024, 6, 29, 2, tzinfo=UTC))
    Path("holdings.csv").write_text(BEFORE)
    with SmtpServer("none") as smtp:
        mail = "\n".join(f"{name} = {value!r}" for name, value in (smtp.settings | {"to": ["a@example.com"]}).items())
        Path("riskbrief.toml").write_text(
            f'[mail]\n{mail}\n[[series]]\nid = "FUND"\nholdings = "holdings.csv"\nprices = "prices.csv"\n'
            'currency = "USD"\nreport.limit = 1000\n[[series]]\nid = "ONE"\nprices = "closes.csv"\n'
        )
        succeed("backfill", "--series", "FUND", "--from", WED, "--to", WED, "--formats", "json")
        succeed("daily")
        (subject,) = [each["Subject"] for each in smtp.inbox("a@example.com") if "FUND" in each["Subject"]]
    edition = Edition(Path("editions/FUND", FRI))
    var = f"{summary(edition)['var_99']:,.0f}"
    assert ("limit breached" in subject, var in subject) == (True, True)
    assert var in invoke("status", "--as-of", FRI).stdout
    assert var in Path("editions/index.html").read_text()
    assert not rows(edition, "as_held")  # the backfilled editions had today's holdings
    ranked = msgspec.json.decode(Path("editions/_overview/overview.json").read_bytes())["tables"]["by_risk"]["columns"]
    share = ranked["var_99"][ranked["series"].index("FUND")]
    assert share == pytest.approx(summary(edition)["var_99"] / summary(edition)["nav"])


def test_a_book_on_freds_series_regenerates_when_they_move():
    Path("holdings.csv").write_text("instrument,value,kind,duration,currency\nSP500,600,,,USD\nDGS10,400,yield,8,USD\n")
    Path("riskbrief.toml").write_text(
        '[data]\nholdings = "holdings.csv"\nfx = "fred"\ncurrency = "EUR"\n[book]\nfred = ["SP500", "DGS10"]\n'
    )
    with FredServer() as fred:
        fred.now = datetime(2024, 6, 29, 12, tzinfo=UTC)
        for name, closes in {"SP500": CLOSES["S0"], "DGS10": CLOSES["S1"] / 25, "DEXUSEU": CLOSES["S2"] / 90}.items():
            fred.serve(name, Prices(DATES, tuple(closes.round(4).tolist())))
        for _ in range(2):
            succeed("build", "--as-of", FRI, "--formats", "json")
        assert Path("editions/holdings/latest").resolve().name == FRI
        fred.revise("DGS10", DATES[-2], round(CLOSES["S1"][-2] / 25 + 0.05, 2))
        succeed("build", "--as-of", FRI, "--formats", "json")
    assert "revised for DGS10" in succeed("diff").stdout
