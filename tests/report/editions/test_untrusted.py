"""Nothing that an edition has stored is run by `verify`, `diff` or `send`."""

import html
import json
import re
import shutil
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

from riskbrief.analysis.analyse import analyse
from riskbrief.analysis.context import Context
from riskbrief.analysis.settings import ReportSettings
from riskbrief.report.document.compose import compose
from riskbrief.report.editions.edition import Edition
from riskbrief.report.editions.manifest import sha256
from tests.support.commands import invoke, succeed
from tests.support.documents import skip_quarto
from tests.support.markets import invented_prices, write_csv

OLD, NEW = Path("editions/X/2024-06-27"), Path("editions/X/2024-06-28")
TEMPLATE = "The user's own words.\n"
LOGO = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><image href="../outside.png"/></svg>'
MARKUP = "![q](q) {{< env Q >}} <q> `q`{=typst}"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    closes = write_csv(folder / "closes.csv", invented_prices(400))
    for edition in (OLD, NEW):
        options = ["--series", "X", "--as-of", edition.name, "--formats", "json", "--out", folder / "editions"]
        succeed("build", "--prices", closes, *options)
    return folder / "editions"


@pytest.fixture
def rendered(built, here, monkeypatch):
    """Two editions in the working folder. Returns the documents that would have reached Quarto."""
    shutil.copytree(built, "editions", symlinks=True)
    return skip_quarto(monkeypatch, charts=False)


def store(edition, files):
    """Put files in an edition, with a manifest to match, as anybody can."""
    manifest = json.loads((edition / "manifest.json").read_text())
    for name, content in files.items():
        (edition / name).parent.mkdir(exist_ok=True)
        (edition / name).write_text(content)
        manifest["files"][name] = sha256(content.encode())
    (edition / "manifest.json").write_text(json.dumps(manifest))
    manifest |= {"fingerprint": Edition(edition).request().fingerprint(), "formats": ["json", "pdf"]}
    (edition / "manifest.json").write_text(json.dumps(manifest))


@pytest.mark.parametrize(
    "files",
    [
        {"inputs/templates/summary.md.j2": "---\nfilters: [logo.lua]\n---\n", "inputs/logo.lua": "-- a filter"},
        {"inputs/templates/summary.md.j2": '![](outside.png) <script src="../outside.js"></script>'},
        {"inputs/templates/report.qmd.j2": "{{ 1 / 0 }}"},
        {"inputs/logo.svg": LOGO},
    ],
)
def test_a_stored_template_or_logo_reaches_neither_jinja_nor_quarto(rendered, files):
    store(NEW, files | {"report.pdf": "page"})
    said = succeed("verify", NEW).stdout
    assert ("verified: " in said, "the pages were not rebuilt" in said, rendered) == (True, True, [])
    succeed("diff", "--formats", "pdf")
    assert [(each.logo, re.findall(r"outside\.(?:png|js)|logo", each.markdown)) for each in rendered] == [
        (None, [])
    ] * 3


def test_the_numbers_are_checked_even_so(rendered):
    results = json.loads((NEW / "results.json").read_text())
    results["chapters"]["summary"]["values"]["var_95"] *= 1.1
    store(NEW, {"inputs/logo.svg": LOGO, "results.json": json.dumps(results)})
    result = invoke("verify", NEW)
    assert (result.exit_code, "var_95 differs" in result.stdout, rendered) == (1, True, [])


def test_the_pages_are_rebuilt_while_the_settings_name_the_same_templates_and_logo(rendered):
    Path("mine").mkdir()
    Path("mine/method.md.j2").write_text(TEMPLATE)
    Path("logo.svg").write_text(LOGO)
    entry = "id = 'X'\nprices = 'closes.csv'\nreport = {templates = 'mine', logo = 'logo.svg'}"
    Path("riskbrief.toml").write_text(f"[[series]]\n{entry}")
    succeed("build", "--formats", "pdf", "--out", "own")
    said = succeed("verify", "--out", "own").stdout
    assert ("verified: " in said, "not rebuilt" in said, len(rendered)) == (True, False, 2)
    Path("mine/method.md.j2").write_text(TEMPLATE + " ")
    assert ("not rebuilt" in succeed("verify", "--out", "own").stdout, len(rendered)) == (True, 2)


def test_send_runs_no_stored_template(rendered):
    store(NEW, {"inputs/templates/summary.md.j2": "{{ 1 / 0 }}", "report.pdf": "page"})
    Path("riskbrief.toml").write_text("[mail]\nfrom = 'r@example.com'\nto = ['a@example.com']")
    assert succeed("send", NEW, "--dry-run").stdout.strip().endswith(".eml")


@pytest.mark.parametrize("name", ["results.json", "inputs", "manifest.json"])
def test_a_link_is_not_followed_even_to_the_right_bytes(rendered, name):
    (NEW / name).symlink_to((NEW / name).rename("outside").absolute())
    for command in (["verify", NEW], ["diff", OLD, NEW]):
        result = invoke(*command)
        assert (result.exit_code > 0, name in result.output) == (True, True)


def test_stored_text_reaches_quarto_only_as_text(rendered):
    inputs = Edition(NEW).inputs
    source = replace(inputs.source, name=MARKUP, title=MARKUP, column=MARKUP, owner=MARKUP)
    style = ReportSettings(
        title=MARKUP, organisation=MARKUP, disclaimer=MARKUP, currency="![q](q)<q>", position=1e6, limit=1.0
    )
    findings = dict.fromkeys([*inputs.previous.findings, f"{MARKUP}.{MARKUP}"], MARKUP)
    inputs = replace(
        inputs,
        series=MARKUP,
        calendar=MARKUP,
        source=source,
        implied=inputs.prices,
        implied_source=source,
        settings=replace(inputs.settings, report=style),
        previous=replace(inputs.previous, code=MARKUP, findings=findings),
    )
    results = analyse(Context(inputs))
    stored = json.loads(msgspec.json.encode(results))
    table = {"key": [MARKUP], "columns": {MARKUP: [MARKUP]}}
    stored["chapters"][MARKUP] = {"findings": {MARKUP: MARKUP}, "values": {MARKUP: MARKUP}, "tables": {MARKUP: table}}
    store(NEW, {"inputs/inputs.json": msgspec.json.encode(inputs).decode(), "results.json": json.dumps(stored)})
    succeed("diff", OLD, NEW, "--formats", "pdf")
    reworded = rendered[1]
    for edition, words in ((OLD, "Old"), (NEW, "New")):
        store(edition, {"report.html": f'<main><h1 id="sec-q">{html.escape(MARKUP)}</h1><p>{words}</p></main>'})
    succeed("diff", OLD, NEW, "--formats", "pdf")
    for markdown in (compose(results).markdown, reworded.markdown, rendered[-1].markdown):
        assert "&#33;&#91;q" in markdown
        assert not [piece for piece in ("![q", "{{<", "{{&lt;", "<q>", "`q`") if piece in markdown]
