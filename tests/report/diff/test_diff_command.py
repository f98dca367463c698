"""The diff of real editions, built from invented closes."""

import json
import logging
import math
import re
import shutil
import subprocess
import sys
import time

import pytest
from msgspec.structs import replace
from pypdf import PdfReader
from typer.testing import CliRunner

from riskbrief.analysis.changes.compare import Side, compare
from riskbrief.analysis.measures import HEADLINE_NUMBERS
from riskbrief.analysis.results import Chapter, Table
from riskbrief.report.cli import app
from riskbrief.report.config.schema import ReportConfig
from riskbrief.report.diff.files import write_diff
from riskbrief.report.diff.pair import Pair
from riskbrief.report.diff.redline import Redline
from riskbrief.report.diff.words import as_document, as_text
from riskbrief.report.editions.edition import Edition
from tests.support.changes import FITTER, cut, with_close
from tests.support.documents import words_of
from tests.support.markets import invented_prices, write_csv

PRICES = invented_prices(1300)
FIRST, SECOND, REVISED = "2024-06-27", "2024-06-28", "2024-06-28.r2"


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def build(out, prices):
    file = write_csv(out.parent / "closes.csv", prices)
    assert run("build", "--prices", file, "--series", "TEST", "--formats", "json", "--out", out).exit_code == 0


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    """An edition, the next with its window slid by a day, and a revision of that."""
    folder = tmp_path_factory.mktemp("diff")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RISKBRIEF_CACHE", str(folder / "cache"))
        patch.chdir(folder)
        for prices in (cut(PRICES, stop=-1), cut(PRICES, 1), with_close(cut(PRICES, 1), -2, 0.97)):
            build(folder / "editions", prices)
        yield folder / "editions"


@pytest.fixture
def errors(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("riskbrief"), "propagate", True)
    return caplog


def as_json(out, *editions):
    result = run("diff", *editions, "--formats", "json", "--out", out)
    assert result.exit_code == 0
    return json.loads((out / result.stdout.splitlines()[-1]).read_text())


def side(out, name, **changes):
    edition = Edition(out / "TEST" / name)
    return Side(name, edition.inputs, replace(edition.results, **changes), {})


def test_a_window_that_slides_a_day_shows_no_revision(out):
    diff = as_json(out, FIRST, f"{SECOND}.r1")
    assert diff["closes"] == {"added": [SECOND], "dropped": [str(PRICES.dates[0])], "revised": [], "unchanged": 1298}
    assert list(diff["headline"]) == list(HEADLINE_NUMBERS)
    for move in diff["headline"].values():
        assert {cause for cause, part in move["causes"].items() if part} <= {"new_closes"}
        assert move["causes"]["new_closes"] == move["change"] == pytest.approx(move["new"] - move["old"], abs=1e-13)
    assert "since" not in {table["chapter"] for table in diff["tables"]}


def test_the_default_is_the_latest_two_and_a_revision_takes_the_whole_change(out):
    diff = as_json(out)
    assert (diff["old"]["name"], diff["new"]["name"]) == (SECOND, REVISED)
    assert diff["closes"]["revised"] == [
        {"date": FIRST, "old": PRICES.closes[-2], "new": round(PRICES.closes[-2] * 0.97, 2)}
    ]
    assert all(move["causes"]["revised_closes"] == move["change"] for move in diff["headline"].values())
    assert diff["headline"]["var_99"]["change"] > 0
    (prices,) = (table for table in diff["tables"] if table["table"] == "01_prices")
    assert [cell["row"] for cell in prices["cells"]] == [[FIRST]]


def test_page_one_gives_the_same_parts_as_the_diff(out):
    causes = Edition(out / "TEST" / REVISED).results.chapters["since"].tables["causes"]
    parts = as_json(out, FIRST)["of_value"]["var_99"]["causes"]
    assert dict(zip(causes["cause"], causes["part"], strict=True)) == pytest.approx(parts, rel=1e-9)  # ten digits
    assert parts["revised_closes"] != 0 != parts["new_closes"]


def test_the_text_fits_a_screen_with_the_most_important_first(out):
    result = run("diff", FIRST, "--out", out)
    text = result.stdout
    assert (result.exit_code, text.splitlines()[0]) == (0, f"TEST {FIRST} → {REVISED}")
    assert len(text.splitlines()) <= 28
    assert (
        text.index("flipped")
        < text.index("corrected prices")
        < text.index("Closes: 1 day added")
        < text.index("Tables")
    )


def test_editions_by_folder_and_in_reverse(out):
    by_folder = run("diff", out / "TEST" / "latest", out / "TEST" / FIRST, "--out", out / "elsewhere").stdout
    assert by_folder == run("diff", SECOND, FIRST, "--out", out).stdout
    assert "runs back in time" in by_folder
    assert "later prices taken away" in by_folder
    assert REVISED in run("diff", out / "TEST" / FIRST, "--out", out / "elsewhere").stdout


def test_a_second_build_in_another_folder_and_time_zone_gives_an_empty_diff(out, tmp_path):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "Pacific/Kiritimati")
        time.tzset()
        build(tmp_path / "again", cut(PRICES, stop=-1))
    time.tzset()
    folders = [each / "TEST" / FIRST for each in (out, tmp_path / "again")]
    result = run("diff", *folders, "--exit-code")
    assert (result.exit_code, result.stdout) == (0, f"TEST {FIRST} → {FIRST}: no differences\n")
    diff = Pair(*map(Edition, folders)).diff
    assert (diff.flips, diff.tables, diff.settings, diff.made_with) == ([], [], [], [])
    assert "hold the same data" in words_of(as_document(diff, Edition(folders[0]).results, Redline()))


def test_exit_code_is_one_for_a_difference(out):
    assert run("diff", "--exit-code", "--out", out).exit_code == 1


def test_an_altered_edition_is_a_failure_that_exit_code_does_not_call_a_difference(out, tmp_path, errors):
    copy = shutil.copytree(out / "TEST" / FIRST, tmp_path / FIRST)
    (copy / "results.json").write_bytes((copy / "results.json").read_bytes() + b" ")
    assert run("diff", copy, SECOND, "--out", out).exit_code == 1
    assert run("diff", copy, SECOND, "--out", out, "--exit-code").exit_code == 2
    assert "results.json is missing or was altered" in errors.text


def test_too_few_editions_and_wrong_names_are_told(out, tmp_path, errors):
    assert run("diff", "--out", tmp_path).exit_code == 2
    shutil.copytree(out / "TEST" / FIRST, tmp_path / "TEST" / FIRST)
    assert run("diff", "--out", tmp_path).exit_code == 2
    assert run("diff", "2020-01-01", "--out", out).exit_code == 2
    assert run("diff", "--formats", "docx", "--out", out).exit_code == 2
    for words in ("there is no edition", f"only the edition {FIRST}", "no edition 2020-01-01", "--formats takes"):
        assert words in errors.text


@pytest.mark.parametrize(
    ("words", "close"),
    [
        ("a week ago", "2024-06-21"),
        ("The last month-end", "2024-05-31"),
        ("quarter-end", "2024-03-29"),
        ("2024-06-23", "2024-06-21"),
    ],
)
def test_a_missing_edition_is_built_as_the_message_says_and_then_found(out, tmp_path, errors, words, close):
    shutil.copytree(out / "TEST" / SECOND, tmp_path / "TEST" / SECOND)
    assert run("diff", words, "--out", tmp_path).exit_code == 2
    command = re.search("`riskbrief (.*?)`", errors.text)[1]
    assert command == f"backfill --from {close} --to {close}"
    data = ("--prices", out.parent / "closes.csv", "--series", "TEST", "--formats", "json")
    assert run(*command.split(), *data, "--out", tmp_path).exit_code == 0
    result = run("diff", words, "--out", tmp_path)
    if words == "2024-06-23":
        assert errors.text.rstrip().endswith(f"which had no close; the last before it was {close}")
    else:
        assert result.stdout.startswith(f"TEST {close} → {SECOND}")


def test_shares_of_value_agree_with_money_and_a_larger_position_is_a_setting(out):
    def holding(name, position):
        settings = side(out, name).results.settings
        return side(out, name, settings=replace(settings, report=replace(settings.report, position=position)))

    same, doubled = (compare(holding(FIRST, 1e6), holding(REVISED, size), FITTER) for size in (1e6, 2e6))
    stored, share, money = same.headline["var_99"], same.of_value["var_99"], same.in_money["var_99"]
    assert (share.old, share.new) == pytest.approx((1 - math.exp(-stored.old), 1 - math.exp(-stored.new)))
    assert money.causes == pytest.approx({cause: 1e6 * part for cause, part in share.causes.items()})
    assert money.causes["settings"] == doubled.of_value["var_99"].causes["settings"] == 0
    assert doubled.in_money["var_99"].causes["settings"] == pytest.approx((money.old + money.new) / 2)
    for move in (*same.of_value.values(), *doubled.in_money.values()):
        assert sum(move.causes.values()) == pytest.approx(move.new - move.old, rel=1e-7)
    assert re.search(rf"new +{share.new:.3%} .* {money.new:,.0f}", as_text(same, holding(REVISED, 1e6).results))
    short = compare(holding(FIRST, -1e6), holding(REVISED, -1e6), FITTER).in_money["var_99"]
    assert short.new == pytest.approx(1e6 * (math.exp(stored.new) - 1))
    assert not compare(side(out, FIRST), holding(REVISED, 1e6), FITTER).in_money


def test_the_text_needs_no_charts_and_no_other_model(out):
    code = (
        "import sys; from riskbrief.report.cli import app; app(sys.argv[1:], standalone_mode=False);"
        "print({'matplotlib', 'pandas', 'analysis.network'} & set(sys.modules))"
    )
    result = subprocess.run([sys.executable, "-c", code, "diff", "--out", out], capture_output=True, check=True)
    assert result.stdout.endswith(b"folded away\nset()\n")


def test_an_invented_chapter_is_covered_with_no_code_of_its_own(out):
    def with_moon(verdict, size, **tables):
        phases = Table(("phase",), {"phase": ["full"], "effect": [size]})
        moon = Chapter(findings={"lunar_effect": verdict}, values={"tide": size}, tables={"phases": phases, **tables})
        return side(out, FIRST, chapters=side(out, FIRST).results.chapters | {"moon": moon})

    new = with_moon("*strong*", 0.75, eclipses=Table(("year",), {"year": [1999]}))
    diff = compare(with_moon("none", 0.5), new, FITTER)
    assert "lunar effect (moon): none → *strong*" in as_text(diff, new.results)
    words = words_of(as_document(diff, new.results, Redline()))
    assert "| Lunar effect (moon) | none | *strong* |" in words
    changed = {each.table: each.only_in or [(cell.old, cell.new) for cell in each.cells] for each in diff.tables}
    assert changed == {"(values)": [(0.5, 0.75)], "phases": [(0.5, 0.75)], "eclipses": "new"}


def test_settings_make_editions_differ_and_tools_alone_do_not(out):
    old = side(out, FIRST)
    settings = replace(old.results.settings, report=replace(old.results.settings.report, title="New\x1b[2J"))
    settings = replace(settings, study=replace(settings.study, loss_threshold=-0.02, neighbours=(1, 5)))
    retitled = compare(old, side(out, FIRST, settings=settings), FITTER)
    assert retitled.differ
    assert "report.title: Daily market risk → New [2J" in as_text(retitled, old.results)
    assert "threshold: −0.01 → −0.02\n  study.neighbours: 1, 5, 25, 100, 400 → 1, 5\n" in as_text(retitled, old.results)
    rebuilt = compare(old, Side(FIRST, old.inputs, old.results, {"numpy": "9"}), FITTER)
    assert as_text(rebuilt, old.results) == f"TEST {FIRST} → {FIRST}: no differences\nBuilt with other numpy\n"


def test_another_name_is_another_series_only_if_the_closes_differ(out):
    old, renamed = side(out, FIRST), side(out, SECOND, series="OTHER")
    inputs = replace(renamed.inputs, series="OTHER")
    assert compare(old, Side(SECOND, inputs, renamed.results, {}), FITTER).same_asset
    squared = replace(inputs, prices=replace(inputs.prices, closes=tuple(close**2 for close in inputs.prices.closes)))
    text = as_text(compare(old, Side(SECOND, squared, renamed.results, {}), FITTER), renamed.results)
    assert text.startswith(f"TEST {FIRST} → OTHER {SECOND}\nThese are different series")
    assert "the change of series" in text
    assert "revised" not in text


def test_a_demo_is_stamped_on_every_page_and_files_stay_outside_the_editions(out):
    pair = Pair(Edition(out / "TEST" / FIRST), Edition(out / "TEST" / REVISED))
    pair.old.__dict__["results"] = replace(pair.old.results, source=replace(pair.old.results.source, kind="demo"))
    html, pdf = write_diff(pair, {"pdf", "html"}, out, ReportConfig())
    assert pdf == out / "TEST" / "diffs" / f"{FIRST}_{REVISED}" / "diff.pdf"
    assert pair.old.damage() == pair.new.damage() == []
    pages = [page.extract_text() for page in PdfReader(pdf).pages]
    assert 2 <= len(pages) <= 7
    assert all("DEMO" in page.replace(" ", "") for page in pages)
    assert f"{1 - math.exp(-pair.diff.headline['var_99'].new):.2%}" in pages[0]
    assert "Neither edition has HTML" in "".join(pages)
    assert "Page one" in "".join(pages)
    assert not re.findall(r"\b[a-z\d]+_\w+(?![\w.])", "".join(pages))
    assert html.read_text().count("<svg") == 2
    assert '<div class="stamp">DEMO' in html.read_text()
