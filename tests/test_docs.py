"""Run what the README and the manual tell users to type."""

import re
import shlex
import subprocess
from datetime import UTC, date, datetime
from pathlib import Path

import openpyxl
import pytest

from riskbrief.analysis.inputs import Source
from riskbrief.report.config import read_config
from riskbrief.report.sources import demo
from riskbrief.report.sources.book import market
from riskbrief.report.sources.series import Series
from tests.support.books import factor_closes, write_wide
from tests.support.commands import invoke
from tests.support.documents import skip_quarto
from tests.support.fred_server import FredServer
from tests.support.manual import GUIDES, ROOT, blocks_in
from tests.support.markets import invented_market, write_csv
from tests.support.smtp_server import SmtpServer

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
REFERENCE = [page for page in PAGES if page.parent != GUIDES]  # test_guides.py follows the others
PRICES, IMPLIED = invented_market(330, last=date(2026, 11, 13))
DEMO_STOCKS = [line.split(",")[1] for line in demo.BOOK_HOLDINGS.read_text().splitlines()]


def blocks(language, pages=REFERENCE):
    return [block for page in pages for block in blocks_in(page.read_text(), language)]


def commands(program):
    """From shell blocks and from running text. Those with a placeholder, such as DATE, cannot be run as they are."""
    lines = [line.strip() for block in blocks("sh") for line in block.splitlines()]
    lines += [span for page in REFERENCE for span in re.findall(r"`([^`\n]+)`", page.read_text())]
    typed = [shlex.split(line, comments=True) for line in lines if line.startswith(f"{program} ")]
    runnable = [
        tuple(words[1:]) for words in typed if not re.search(r"\b(DATE|FILE|HOST|EDITION|OLD)\b|\|", " ".join(words))
    ]
    return list(dict.fromkeys(runnable))


def write_files():
    for name in ("closes.csv", "dax.csv"):
        write_csv(Path(name), PRICES, "Close")
    write_csv(Path("vix.csv"), IMPLIED, "Close")
    book = openpyxl.Workbook()
    for row in [("Date", "Close"), *zip(PRICES.dates, PRICES.closes, strict=True)]:
        book.active.append(row)
    book.save("spx.xlsx")
    first, second = (invented_market(900, seed=seed, last=PRICES.dates[-1])[0] for seed in (2, 3))
    rows = zip(first.dates, first.closes, second.closes, strict=True)
    Path("stocks.csv").write_text("Date,A,B\n" + "".join(f"{day},{a},{b}\n" for day, a, b in rows))
    write_wide(
        Path("prices.csv"), dict(zip(("SPY", "IEF", "GLD"), factor_closes(3, 330).values(), strict=True)), PRICES.dates
    )
    write_wide(Path("rates.csv"), {"USDCHF": factor_closes(1, 330)["S0"] / 100}, PRICES.dates)
    Path("holdings.csv").write_text("instrument,value,currency\nSPY,6000000,USD\nIEF,4000000,USD\n")
    Path("trades.csv").write_text(*blocks("csv", [ROOT / "docs/books.md"]))


def test_every_riskbrief_command_runs(tmp_path, monkeypatch):
    """In one folder, on invented data. Other tests and `.ci/check-package` cover the rendering and the real demo."""
    monkeypatch.chdir(tmp_path)
    skip_quarto(monkeypatch, charts=False)
    monkeypatch.setattr(demo, "demo_closes", lambda: Series(Source(kind="demo", name="invented"), PRICES))
    monkeypatch.setattr(demo, "demo_panel", lambda: None)
    monkeypatch.setattr(market, "demo_book_prices", lambda: dict.fromkeys(DEMO_STOCKS, PRICES))
    write_files()
    found = commands("riskbrief")
    assert len(found) > 25
    # What the examples take for granted comes first; then the builds, before the commands that read editions.
    given = [
        ("build", "--as-of", "2026-11-06", "--formats", "json"),
        ("build", "--as-of", "2026-11-12"),
        ("build", "--series", "DJIA"),
        ("build", "--holdings", "holdings.csv", "--prices", "prices.csv", "--series", "FUND", "--as-of", "2026-11-12"),
        ("build", "--demo", "--as-of", "2026-11-12"),
    ]
    assert invoke("init").exit_code == 0
    with FredServer() as fred, SmtpServer("none") as smtp:
        fred.now = datetime(2026, 11, 14, 12, tzinfo=UTC)
        for series in ("SP500", "DJIA", "NIKKEI225", "VIXCLS"):
            fred.serve(series, IMPLIED if series == "VIXCLS" else PRICES)
        settings = [f"{name} = {value!r}" for name, value in (smtp.settings | {"to": ["a@example.com"]}).items()]
        Path("riskbrief.toml").write_text("\n".join(["[mail]", *settings]))
        for words in given + sorted(
            set(found) - {("init",)}, key=lambda words: (words[0] != "build", found.index(words))
        ):
            result = invoke(*words)
            assert result.exit_code == 0, f"riskbrief {shlex.join(words)}\n{result.output}"
        assert smtp.inbox("a@example.com")


@pytest.mark.parametrize("targets", commands("make"), ids=" ".join)
def test_every_make_target_exists(targets):
    plan = subprocess.run(["make", "--dry-run", "--always-make", *targets], cwd=ROOT, capture_output=True, check=True)
    assert plan.stdout


def test_make_report_catches_up_only_as_the_daily_job():
    def plan(*targets):
        return subprocess.run(["make", "--dry-run", *targets], cwd=ROOT, capture_output=True, check=True).stdout

    assert b"build --catch-up" in plan("report", "send")
    assert b"--catch-up" not in plan("report")


@pytest.mark.parametrize("text", blocks("toml"), ids=lambda text: text.split()[0])
def test_every_settings_example_is_valid(text, tmp_path):
    book = (
        '[data]\nholdings = "holdings.csv"\nprices = "prices.csv"\n'  # which stress tests and limits take for granted
    )
    (tmp_path / "example.toml").write_text(text + book * text.startswith(("[[stress]]", "[[limit]]")))
    assert read_config(tmp_path / "example.toml").series()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"#]*)#?([^)"]*)', page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text())
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]


def test_the_readme_links_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in PAGES[1:] if f"]({page.relative_to(ROOT)})" not in readme] == []
