"""Limits through the commands: their use, their record over missed days, and the settings that are refused."""

import csv
from pathlib import Path

import numpy as np
import pytest

from riskbrief.analysis.inputs import Prices
from riskbrief.report.editions.edition import Edition
from tests.support.books import factor_closes, write_wide
from tests.support.commands import invoke, succeed
from tests.support.documents import text_of
from tests.support.markets import weekdays, write_csv

CLOSES, DATES = factor_closes(4, 330), weekdays(330)
BOOK = ("--holdings", "holdings.csv", "--prices", "prices.csv", "--currency", "USD")
SERIES = ("--prices", "closes.csv")
HOLDINGS = "instrument,value,group\nS0,3000000,Banks\nS1,2000000,Banks\nS2,-1000000,Oil\n"
GROSS = '[[limit]]\nname = "Size"\nmeasure = "gross"\nmoney = {}\n'


@pytest.fixture(autouse=True)
def _folder(here):
    write_wide(Path("prices.csv"), CLOSES)
    write_csv(Path("closes.csv"), Prices(DATES, tuple(CLOSES["S0"].tolist())), "Close")


def run(settings, source=BOOK, *, day=-1, holdings=HOLDINGS, name="FUND", command=succeed):
    Path("riskbrief.toml").write_text(settings)
    Path("holdings.csv").write_text(holdings)
    return command("build", *source, "--series", name, "--formats", "json", "--as-of", str(DATES[day]))


def build(*arguments, name="FUND", **options):
    run(*arguments, name=name, **options)
    return Edition(Path("editions", name, "latest").resolve())


def table(edition, name):
    return edition.results.chapters["limits"].tables[name]


def summary(edition):
    return edition.results.chapters["summary"]


def test_each_kind_of_limit_is_the_figure_that_a_report_of_its_own_gives():
    edition = build("""
        stress = [{ name = "Banks fall", groups = { Banks = -0.1 } }]
        limit = [
            { name = "ES", measure = "es_975", days = 10, share_of_nav = 0.2 },
            { name = "Banks", measure = "var_99", group = "Banks", money = 1e6 },
            { name = "Relative", measure = "var_99", multiple = 2, reference = { S3 = 0.5, S0 = 0.5 } },
            { name = "Fall", stress = "Banks fall", money = 400_000 },
            { name = "Worst", stress = "worst", share_of_nav = 1 },
            { name = "Net", measure = "net", group = "Oil", share_of_nav = 0.25 },
        ]
        report.limit = 1e6
    """)
    banks = build("", holdings="instrument,value\nS0,3000000\nS1,2000000\n", name="BANKS")
    reference = build("", holdings="instrument,value\nS0,2000000\nS3,2000000\n", name="REFERENCE")
    own, limits = summary(edition).values, table(edition, "limits")
    worst = edition.results.chapters["stress"].tables["stress"]["pnl"][0]
    assert dict(zip(limits["limit"], limits["use"], strict=True)) == pytest.approx(
        {
            "One-day 99% VaR": own["var_99"] / 1e6,
            "ES": own["es_975_10d"] / 800_000,
            "Banks": summary(banks).values["var_99"] / 1e6,
            "Relative": own["var_99"] / (2 * summary(reference).values["var_99"]),
            "Fall": 1.25,
            "Worst": -worst / 4e6,
            "Net": 1,
        },
        rel=1e-5,
    )
    assert [limits.row(limit=name)["state"] for name in ("Fall", "Net", "Banks")] == ["breached", "warning", "within"]
    assert own["limit_used"] == edition.manifest.limit_used == 1.25
    assert "LIMIT BREACHED. 1 of 7 limits is breached. Fall is at USD 500,000, which is 125.0%" in text_of(
        edition.results
    )
    assert "S3" not in edition.results.chapters["positions"].tables["positions"]["instrument"]
    succeed("verify", edition.folder)
    lines = [line.split() for line in succeed("whatif", "--series", "FUND", "--close", "S1").stdout.splitlines()]
    assert ["Fall", "125.0%", "75.0%", "holds"] in lines


def test_a_warning_needs_attention_but_is_no_breach():
    line = run("report.position = -960\n" + GROSS.format(1000), SERIES).stdout
    edition = Edition(Path("editions/FUND/latest").resolve())
    assert "limit warning (96% used)" in line
    assert (summary(edition).findings["limit"], summary(edition).findings["attention"]) == ("within", "needed")
    assert "96.0% of its limit of 1,000 and past the warning level of 80%" in text_of(edition.results)


def test_a_limit_that_cannot_be_measured_is_never_called_within():
    edition = build('[[limit]]\nname = "2008"\nstress = "Crisis of 2008"\nmoney = 1')
    assert (summary(edition).findings["limit"], edition.manifest.concerns[0]) == ("not measured", "limit_not_measured")
    assert "2008 could not be measured against its limit" in text_of(edition.results)


@pytest.mark.parametrize("source", [SERIES, BOOK], ids=["series", "book"])
def test_missed_days_are_recomputed_to_what_a_report_would_have_said(source):
    settings = "report = { position = 1e6, limit = 1e4 }\n"
    settings += 'limit = [{ name = "Long", measure = "var_99", days = 20, share_of_nav = 0.5 }]'
    holdings = "instrument,quantity\nS0,10000\nS1,-3000\n"
    for day in range(-4, 0):
        daily = build(settings, source, day=day, holdings=holdings, name="DAILY")
    build(settings, source, day=-4, holdings=holdings)
    missed = build(settings, source, holdings=holdings)
    assert table(missed, "limit_history")["use"] == pytest.approx(table(daily, "limit_history")["use"], rel=1e-5)
    assert table(missed, "limit_history")["basis"] == ["reported", "recomputed", "recomputed", "reported"] * 2
    row, uses = table(missed, "limits").rows[0], table(daily, "limit_history")["use"][:4]
    assert (row["breach_began"], row["breach_days"], row["recomputed_days"]) == (str(DATES[-4]), 4, 2)
    assert [row["lowest_use"], row["mean_use"], row["highest_use"]] == pytest.approx(
        [min(uses), np.mean(uses), max(uses)]
    )


@pytest.mark.parametrize("backfill", [False, True])
def test_a_missed_day_keeps_the_position_and_the_limit_of_its_time(backfill):
    build("report.position = 500\n" + GROSS.format(1000), SERIES, day=-4)
    later = "report.position = 900\n" + GROSS.format(600)
    if backfill:
        Path("riskbrief.toml").write_text(later)
        succeed("backfill", *SERIES, "--series", "FUND", "--formats", "json", "--from", DATES[-3], "--to", DATES[-2])
    edition = build(later, SERIES)
    assert table(edition, "limit_history")["use"] == [0.5, 0.5, 0.5, 1.5]
    assert table(edition, "limits")["breach_days"] == [1]
    said = succeed("diff", DATES[-4], DATES[-1], "--series", "FUND", "--formats", "json").stdout
    assert ("Size: 50.0% → 150.0%" in said, "limit.Size.money: 1,000 → 600" in said) == (True, True), said


def test_dated_holdings_give_a_first_report_its_record_but_a_new_limit_starts_with_none():
    rows = [f"{DATES[day]},S0,{quantity}\n" for day, quantity in {-9: 10, -6: 100, -4: 10, -3: 100}.items()]
    holdings, limit = "date,instrument,quantity\n" + "".join(rows), GROSS.format(50 * CLOSES["S0"][-1])
    first = build(limit, holdings=holdings, day=-2)
    with (first.folder / "tables/limit_breaches.csv").open() as file:
        breaches = [(row["began"], row["ended"], row["days"]) for row in csv.DictReader(file)]
    assert breaches == [(str(DATES[-6]), str(DATES[-4]), "2"), (str(DATES[-3]), "", "2")]
    second = table(build(limit + limit.replace("Size", "New"), holdings=holdings), "limits")
    assert [(row["limit"], row["days"], row["breach_days"]) for row in second.rows] == [("Size", 9, 3), ("New", 1, 1)]


def test_a_breach_older_than_a_year_keeps_its_age_and_the_figures_keep_to_the_year():
    closes, dates = factor_closes(1, 600), weekdays(600)
    write_wide(Path("prices.csv"), closes)
    holdings = f"date,instrument,quantity\n{dates[-260]},S0,1\n{dates[-251]},S0,1000\n"
    for day in (-4, -2, -1):
        edition = build(GROSS.format(1000), holdings=holdings, day=day)
    (row,), year = table(edition, "limits").rows, closes["S0"][-250:]
    assert (row["breach_began"], row["breach_days"], row["days"]) == (str(dates[-251]), 251, 250)
    assert [row["lowest_use"], row["mean_use"]] == pytest.approx([year.min(), year.mean()])
    assert table(edition, "limit_breaches")["may_be_older"] == [False]


def test_a_breach_that_came_from_a_bad_tick_leaves_the_record_once_it_is_corrected():
    holdings = "instrument,quantity\nS0,10000\nS1,10000\n"
    settings = f"report.limit = {2 * summary(build('', holdings=holdings, name='CALM')).values['var_99']}"
    write_wide(Path("prices.csv"), CLOSES | {"S0": CLOSES["S0"] * np.where(np.arange(330) == 328, 0.6, 1)})
    states = [summary(build(settings, holdings=holdings, day=day)).findings["limit"] for day in (-3, -2)]
    write_wide(Path("prices.csv"), CLOSES)
    edition = build(settings, holdings=holdings)
    assert states == ["within", "breached"]
    assert table(edition, "limit_history")["basis"] == ["reported", "corrected", "reported"]
    assert table(edition, "limit_breaches").rows == []


def test_a_book_follows_a_shock_to_what_it_does_not_hold():
    edition = build('[[stress]]\nname = "Index"\nshocks = { S3 = -0.2 }\nothers = "follow"')
    row = edition.results.chapters["stress"].tables["stress"].row(scenario="Index")
    assert (-800_000 < row["pnl"] < -100_000, row["not_held"]) == (True, "S3")
    assert "| Index | Shocks; the rest follows |" in text_of(edition.results)


@pytest.mark.parametrize(
    ("settings", "source", "message"),
    [
        (
            '[[stress]]\nname = "A"\nshocks = { S0 = -20 }',
            BOOK,
            "[[stress]] number 1: the shock to S0 must be a fraction",
        ),
        ('[[stress]]\nname = "A"\nshock = { S0 = -0.2 }', BOOK, "did you mean shocks?"),
        ('[[stress]]\nname = "A"\nfrom = 2020-03-01', BOOK, "give both from and to"),
        ('[stress]\nname = "A"', BOOK, "under [[stress]], with two brackets"),
        ('[[stress]]\nname = "A"\nshocks = { S9 = -0.2 }', BOOK, "the scenario 'A': no instrument of this report is"),
        ('[[stress]]\nname = "A"\nshocks = { S9 = -0.2 }\nothers = "follow"', BOOK, "S9 (the settings)"),
        ('[[stress]]\nname = "A"\nloss = 5', SERIES, "a single series needs report.position"),
        (GROSS.format(1) * 2, BOOK, "the name 'Size' is used twice"),
        (GROSS.format(1) + 'group = "Bank"', BOOK, "did you mean Banks?"),
        (GROSS.format(1) + "share_of_nav = 1", BOOK, "give one of money, share_of_nav and multiple"),
        ('[[limit]]\nname = "A"\nmeasure = "var_99"\nshare_of_nav = 20', BOOK, "such as 0.2 for 20%"),
        ('[[limit]]\nname = "A"\nmeasure = "var_99_10d"\nmoney = 1', BOOK, "a longer horizon as days = 10"),
        ('[[limit]]\nname = "A"\nmeasure = "var_99"\ndays = 3\nmoney = 1', BOOK, "days must be one of 1, 5, 10, 20"),
        ('[[limit]]\nname = "A"\nstress = "March 2021"\nmoney = 1', BOOK, "did you mean March 2020?"),
        ("limit = 400_000", BOOK, "did you mean report.limit?"),
    ],
)
def test_wrong_settings_are_refused_with_their_cause(settings, source, message):
    result = run(settings, source, command=invoke)
    assert (result.exit_code, message in " ".join(result.output.split())) == (2, True), result.output
    assert not Path("editions/FUND/latest").exists()
