"""When a build makes an edition, and what the edition then knows of those before it."""

import json
import os
import shutil
from datetime import UTC, date, datetime
from pathlib import Path

import pytest
from msgspec.structs import replace

from riskbrief.analysis.inputs import Prices
from riskbrief.report.building import plan
from riskbrief.report.editions.edition import Edition
from riskbrief.report.editions.request import BuildRequest
from riskbrief.report.editions.store import EditionStore
from riskbrief.report.folders import TEMPLATES
from riskbrief.report.quarto.run import PROJECT
from riskbrief.report.sources.files.read import source_of
from riskbrief.report.version import SOURCES
from tests.support.commands import files_of, invoke, succeed
from tests.support.documents import text_of
from tests.support.fred_server import FredServer
from tests.support.markets import invented_prices, shared, write_csv

STORE = EditionStore(Path("editions/SP500"))
FILE = ("--prices", "closes.csv", "--formats", "json")
FRED = ("--implied-vol", "none", "--formats", "json")


def build(day=28, *options):
    return succeed("build", *FILE, "--as-of", f"2024-06-{day}", *options)


def latest():
    return Edition((STORE.folder / "latest").resolve())


def revise(back, factor):
    prices = invented_prices(400)
    closes = list(prices.closes)
    closes[-back] = round(closes[-back] * factor, 2)
    write_csv(Path("closes.csv"), Prices(prices.dates, tuple(closes)), "SP500")


def test_the_same_content_builds_nothing_whatever_the_file_time(here):
    first = build()
    before = files_of(here / "editions")
    os.utime("closes.csv", (1, 1))
    again = build()
    assert "nothing has changed" in again.stderr
    assert again.stdout == first.stdout
    assert "VaR 99%" in first.stdout
    assert "editions/SP500/2024-06-28/results.json" in first.stdout
    assert files_of(here / "editions") == before


def test_each_kind_of_change_gives_a_revision_beside_the_old_one(here, monkeypatch):
    build()
    original = files_of(STORE.folder / "2024-06-28")
    revise(3, 1.01)
    build()
    Path("riskbrief.toml").write_text("[study]\ncost_ratio = 5")
    build()
    Path("mine").mkdir()
    Path("mine/method.md.j2").write_text("Mine.")
    Path("riskbrief.toml").write_text("[study]\ncost_ratio = 5\n[report]\ntemplates = 'mine'")
    build()
    monkeypatch.setattr("riskbrief.report.building.build.code_digest", lambda: "other")
    build()
    assert STORE.names() == ["2024-06-28", *(f"2024-06-28.r{number}" for number in (2, 3, 4, 5))]
    assert latest().name == "2024-06-28.r5"
    assert files_of(STORE.folder / "2024-06-28") == original


def test_mail_settings_make_no_revision_and_are_not_stored(here):
    build()
    Path("riskbrief.toml").write_text("[mail]\nfrom = 'a@example.com'\nto = ['b@example.com']\nhost = 'localhost'")
    build()
    assert STORE.names() == ["2024-06-28"]
    build(27)
    assert not any(b"example.com" in content for content in files_of(here / "editions").values())


def test_a_past_date_leaves_latest_alone_and_is_not_issued(here):
    build(28)
    build(26)
    assert latest().name == "2024-06-28"
    assert STORE.find("2024-06-26").manifest.backfilled
    assert "nothing has changed" in build(26).stderr


def test_the_last_day_is_judged_by_what_was_printed_not_by_a_recomputation(here):
    build(27)
    printed = latest().manifest.headline["var_99"]
    revise(2, 0.95)  # the recomputed forecast of the 27th would now be far higher
    build(28)
    summary = latest().results.chapters["summary"]
    assert (summary.values["judged_by"], summary.values["last_var_99"]) == ("issued", printed)
    assert summary.tables["headline"].row(measure="var_99")["day_before"] > 1.2 * printed
    assert latest().results.chapters["summary"].values["judged_by"] == "issued"


def test_backfilled_editions_use_their_own_data_and_never_count_as_issued(here):
    build(24)
    result = succeed("backfill", *FILE, "--from", "2024-06-22", "--to", "2024-06-27")
    assert "backfilled 3 editions" in result.stdout
    for day in (25, 26, 27):
        edition = STORE.find(f"2024-06-{day}")
        assert edition.manifest.backfilled
        assert edition.inputs.prices.dates[-1] == date(2024, 6, day)
        assert edition.inputs.previous.prices.dates[-1] == date(2024, 6, day - 1)
    build(28)
    assert [each.date for each in latest().inputs.issued] == [date(2024, 6, 24)]
    assert latest().inputs.previous.prices.dates[-1] == date(2024, 6, 24)
    assert latest().results.chapters["summary"].values["judged_by"] == "recomputed"


def test_the_newest_close_is_still_issued_after_it_was_backfilled(here):
    succeed("backfill", *FILE, "--from", "2024-06-28", "--to", "2024-06-28")
    build(28)
    assert (latest().name, latest().manifest.issued) == ("2024-06-28.r2", True)


def test_catching_up_backfills_the_missed_days_and_issues_the_newest(here):
    build(25)
    build(28, "--catch-up")
    assert [STORE.find(name).manifest.issued for name in STORE.names()] == [True, False, False, True]


def test_an_edition_that_was_moved_away_and_built_again_is_listed_with_its_new_numbers(here):
    build()
    shutil.rmtree(STORE.folder / "2024-06-28")
    revise(1, 0.95)
    numbers = build().stdout.splitlines()[0].partition(": ")[2]
    assert numbers in succeed("status").stdout


def test_one_build_of_a_shorter_window_drops_nothing_from_the_record_as_issued(here):
    succeed("build", *FILE, "--as-of", "2024-02-28")
    shorter = replace(latest().inputs, prices=Prices((date(2024, 6, 3), date(2024, 6, 28)), (100.0, 101.0)))
    completed = plan.Plan(STORE, BuildRequest(shorter), frozenset()).completed_request().inputs
    assert [(each.date, each.loss_threshold) for each in completed.issued] == [(date(2024, 2, 28), -0.01)]


def test_every_file_that_shapes_a_report_is_in_the_digest_of_the_code():
    assert {path.suffix for folder in (TEMPLATES, PROJECT) for path in folder.glob("*.*")} <= set(SOURCES)


def test_another_asset_under_the_same_name_is_refused_but_rescaled_prices_are_not(here):
    build(27)
    write_csv(Path("closes.csv"), invented_prices(400, seed=9), "SP500")
    refused = invoke("build", *FILE)
    assert (refused.exit_code, "--series" in refused.stderr) == (2, True)
    prices = invented_prices(400)
    write_csv(Path("closes.csv"), Prices(prices.dates, tuple(close / 7 for close in prices.closes)), "SP500")
    build(28)


def test_a_quiet_series_gets_its_var_and_the_study_says_what_it_lacks(here):
    prices = invented_prices(400)
    write_csv(Path("closes.csv"), Prices(prices.dates, tuple(close**0.1 for close in prices.closes)), "SP500")
    assert "VaR 99% 0.25%" in build().stdout
    assert "Not in this edition: the study's train split" in text_of(latest().results)


def test_a_file_without_a_name_goes_by_its_own_unless_it_holds_the_default_series(here):
    def name_of(file, prices):
        write_csv(Path(file), prices, "Close")
        return succeed("build", "--prices", file, "--formats", "json").stdout.partition(",")[0]

    assert name_of("dax.csv", invented_prices(400, seed=9)) == "dax"
    build(27)
    assert name_of("ftse.csv", invented_prices(400, seed=8)) == "ftse"
    assert name_of("p.csv", invented_prices(400)) == "SP500"


def test_prices_with_no_day_in_common_do_not_join_a_series(here):
    build()
    write_csv(Path("closes.csv"), invented_prices(400, last=date(2026, 6, 26)), "SP500")
    refused = invoke("build", *FILE)
    assert (refused.exit_code, "no day in common" in refused.stderr) == (2, True)


def test_stray_bytes_are_replaced_in_the_name_of_a_file_and_refused_in_that_of_a_series(here):
    assert source_of(Path("b\udcf6rse.csv")).name == "b\ufffdrse.csv"
    assert "--series is not UTF-8 text" in invoke("build", *FILE, "--series", "b\udcf6rse").stderr


@pytest.mark.parametrize(
    ("closes", "reason"),
    [
        (invented_prices(100).closes, "too little history"),
        ((*invented_prices(399).closes, 0.0), "zero or less"),
    ],
)
def test_unusable_closes_get_one_line_and_nothing_is_written(here, closes, reason):
    write_csv(Path("closes.csv"), Prices(invented_prices(len(closes)).dates, closes))
    result = invoke("build", "--prices", "closes.csv")
    errors = [line for line in result.stderr.splitlines() if "error: " in line]
    assert (result.exit_code, result.stdout, len(errors)) == (2, "", 1)
    assert reason in errors[0]
    assert not Path("editions").exists()


def test_stale_data_exits_with_3_and_says_so_on_page_one(here):
    with FredServer() as fred:
        fred.serve("SP500", invented_prices(400))
        fred.now = datetime(2024, 7, 3, 12, tzinfo=UTC)
        for _ in range(2):
            result = invoke("build", *FRED)
            assert (result.exit_code, "3 trading days behind" in result.stderr) == (3, True)
    assert STORE.names() == ["2024-06-28"]
    text = text_of(latest().results)
    assert "This is not today’s risk" in text
    assert "not endorsed or certified by the Federal Reserve Bank of St. Louis" in text


def test_a_failed_fetch_points_to_the_demo_and_never_falls_back_to_it(here):
    with FredServer() as fred:
        fred.fail(403)
        result = invoke("build", *FRED)
    assert (result.exit_code, "make demo" in result.stderr) == (1, True)
    assert not Path("editions").exists()


def test_a_corrupt_cache_is_discarded_and_changes_no_byte(here, monkeypatch):
    monkeypatch.setenv("RISKBRIEF_CACHE", str(here / "cache"))
    build(28, "--out", "fresh")
    build(28, "--out", "cached")
    entries = sorted((here / "cache").iterdir())
    for entry, content in zip(entries, [b"", entries[2].read_bytes()], strict=False):
        entry.write_bytes(content)  # one cut short, and one that holds another fit
    for entry in entries[2:]:
        entry.write_bytes(entry.read_bytes()[:-1] + b"\x55")
    assert "discarded a corrupt entry" in build(28, "--out", "corrupt").stderr
    fresh, cached, corrupt = (files_of(here / name / "SP500/2024-06-28") for name in ("fresh", "cached", "corrupt"))
    assert fresh == cached == corrupt


def test_eight_real_fetches_give_six_editions_that_verify(here):
    with FredServer() as fred:
        for fetch in sorted(shared("vintages").iterdir()):
            fred.serve("SP500", fetch, years=50)
            fred.now = datetime.fromisoformat(f"{fetch.stem[-10:]}T12:00Z")
            succeed("build", *FRED)
    assert STORE.names() == [f"2026-08-{day}" for day in (13, 14, 17, 19, 20, 21)]
    # Each rebuild costs seconds. The last has the most to carry: the whole record, and the edition before it.
    assert not any(STORE.find(name).damage() for name in STORE.names())
    assert "verified: " in succeed("verify").stdout
    assert len(json.loads((latest().folder / "inputs/inputs.json").read_text())["issued"]) == 5
