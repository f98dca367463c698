import datetime
import json
import math
import re
import shutil
from pathlib import Path
from urllib.parse import unquote

from riskbrief.report.editions import edition
from riskbrief.report.editions.index import RECENT
from tests.support.commands import succeed

BUILD = ("build", "--prices", "closes.csv", "--formats", "json")
INDEX, STORE = Path("editions/index.html"), Path("editions/SP500")


def reached(page=INDEX, seen=None):
    """Every file that links lead to from the index. Each must exist."""
    seen = set() if seen is None else seen
    for link in re.findall(r'href="(?!data:)([^"]+)"', page.read_text()):
        if (target := (page.parent / unquote(link)).resolve(strict=True)) not in seen:
            seen.add(target)
            if target.parent.name == "months":
                reached(target, seen)
    return seen


def test_a_day_reads_and_writes_no_more_after_many_editions_and_each_stays_linked(here, monkeypatch):
    succeed(*BUILD, "--as-of", "2024-06-27")
    manifest = json.loads((STORE / "latest/manifest.json").read_text())
    for day in (str(datetime.date(2024, 6, 26) - datetime.timedelta(back)) for back in range(200)):
        (STORE / day).mkdir()
        (STORE / day / "manifest.json").write_text(json.dumps(manifest | {"date": day}))
        (STORE / day / "results.json").touch()
    succeed(*BUILD, "--as-of", "2024-06-27")
    before, read, decode = (
        {page: page.stat().st_ino for page in STORE.glob("months/*.html")},
        set(),
        edition.decode_manifest,
    )
    monkeypatch.setattr(edition, "decode_manifest", lambda content, folder: read.add(folder) or decode(content, folder))
    succeed(*BUILD)
    assert len(read) == RECENT
    assert [page.name for page in before if page.stat().st_ino != before[page]] in ([], ["2024-06.html"])
    assert {path.resolve() for path in STORE.glob("2*/results.json")} <= reached()

    for folder in [*STORE.glob("2024-01-*"), STORE / "2024-02-10"]:
        shutil.rmtree(folder)
    succeed(*BUILD)
    assert len([path for path in reached() if path.name == "results.json"]) == 202 - 32


def test_the_present_state_comes_first_in_value_and_money_with_its_diffs(here, browser):
    Path("riskbrief.toml").write_text('[report]\nposition = 1e6\nlimit = 1e3\ncurrency = "<i>"')
    succeed(*BUILD, "--as-of", "2024-06-27")
    succeed(*BUILD)
    succeed("diff", "--formats", "json")
    assert (STORE / "diffs/2024-06-27_2024-06-28/diff.json").resolve() in reached()
    page = browser.new_context(viewport={"width": 360, "height": 740}, offline=True).new_page()
    page.goto(INDEX.absolute().as_uri())
    text = " ".join(page.locator("section").inner_text().split())
    share = 1 - math.exp(-edition.Edition(STORE / "2024-06-28").manifest.headline["var_99"])
    assert f"<i> {1e6 * share:,.0f} {share:.2%} of value" in text
    assert re.search("Close of 28 Jun 2024.*Needs attention: .*limit.*What changed since 2024-06-27", text)
    page.get_by_text("The last 2 editions").click()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate("document.fonts.ready.then(fonts => [...fonts].map(each => each.status))") == ["loaded"] * 2

    shutil.rmtree(STORE / "diffs")
    succeed(*BUILD)
    assert "diff.json" not in {path.name for path in reached()}


def test_an_edition_that_replaces_one_moved_away_is_listed_as_it_is(here):
    succeed(*BUILD)
    shutil.rmtree(STORE / "2024-06-28")
    Path("riskbrief.toml").write_text('[report]\nposition = 1e6\ncurrency = "CHF"')
    succeed(*BUILD)
    assert all("CHF" in page.read_text() for page in (INDEX, STORE / "months/2024-06.html"))
