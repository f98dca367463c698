"""Real builds through real Quarto, read back as PDF and in a browser."""

import io
import re
import shutil
from pathlib import Path

import pytest
from matplotlib.image import imsave
from msgspec.structs import replace
from pypdf import PdfReader

from riskbrief.analysis.errors import InputError
from riskbrief.report.building.steps import Output, render
from riskbrief.report.document.compose import compose
from riskbrief.report.editions.edition import RESULTS, Edition
from riskbrief.report.errors import RunError
from riskbrief.report.quarto import install
from riskbrief.report.quarto.install import find_quarto
from riskbrief.report.quarto.render import render_document
from riskbrief.report.quarto.run import Workspace
from tests.support.commands import files_of, finish, start
from tests.support.markets import invented_market, write_csv

TYPED = '① @desk $5 #1 -- "é" {{< env SECRET >}} <script>x</script> ![](../f) *a*...'
SETTINGS = f"""
[data]
series = "TEST"
prices = "closes.csv"
implied_vol = "implied.csv"
[report]
title = '{TYPED}'
organisation = "Société 終"
disclaimer = '''{{{{< include /etc/hostname >}}}} `#panic()`{{=typst}}'''
position = 1e7
limit = 1e5
currency = "US$"
logo = "logo.png"
templates = "mine"
paper = "letter"
"""


def desk(folder):
    prices, implied = invented_market(1300)
    write_csv(folder / "closes.csv", prices, "Close")
    write_csv(folder / "implied.csv", implied, "Close")
    imsave(folder / "logo.png", [[0, 1, 2]], metadata={"Software": None})
    (folder / "mine").mkdir()
    (folder / "mine/method.md.j2").write_text(
        "# On {{ r.settings.report.title }} {{ '{#x}'|safe }}\n\nIn {{ r.settings.report.title }}"
    )
    (folder / "riskbrief.toml").write_text(SETTINGS)
    return folder


@pytest.fixture(scope="module")
def twins(tmp_path_factory):
    """The same edition, built at once in two folders and time zones: on every core, and on one with no cache."""
    first, second = (desk(tmp_path_factory.mktemp("twin")) for _ in range(2))
    builds = [
        start("build", cwd=first, TZ="Asia/Tokyo", SECRET="hunter2", QUARTO_PDF_STANDARD="ua-1"),
        start("build", cwd=second, TZ="America/Lima", LC_ALL="C", RISKBRIEF_CACHE="/dev/null", RISKBRIEF_CORES="1"),
    ]
    list(map(finish, builds))
    return [folder / "editions/TEST/2024-06-28" for folder in (first, second)]


@pytest.fixture(scope="module")
def pdf(twins):
    return PdfReader(twins[0] / "report.pdf")


def words(page):
    return " ".join(page.extract_text().split())


def test_the_same_input_gives_the_same_bytes(twins):
    first, second = map(files_of, twins)
    assert [name for name in first | second if first.get(name) != second.get(name)] == []


def test_the_pdf_is_archival_small_and_has_its_furniture(pdf, twins):
    metadata = pdf.xmp_metadata
    assert (metadata.pdfaid_part, metadata.pdfaid_conformance) == ("2", "B")
    assert (pdf.pages[0].mediabox.width, pdf.pages[0].mediabox.height) == (612, 792)
    assert len(pdf.outline) > 10
    assert len(pdf.pages) <= 22
    assert len(pdf.pages[0].images) == 1
    assert words(pdf.pages[1]).count("Contents") == 1
    assert "The last 250 days" in words(pdf.pages[0])
    assert f"3 / {len(pdf.pages)}" in words(pdf.pages[2])
    assert "Close of 28 June 2024" in words(pdf.pages[2])
    assert (twins[0] / "report.pdf").stat().st_size < 1e6


def test_users_text_is_printed_as_typed_in_the_pdf(pdf):
    first, last = ("".join(words(page).split()) for page in (pdf.pages[0], pdf.pages[-1]))
    typed = "".join(TYPED.split())
    assert typed in first
    assert "Société(U+7D42)" in first
    assert f"On{typed}In{typed}" in last
    assert "{{<include/etc/hostname>}}`#panic()`{=typst}" in last


def test_the_html_alone_is_complete_offline_fits_a_phone_and_prints(twins, browser, tmp_path):
    alone = Path(shutil.copy(twins[0] / "report.html", tmp_path))
    page, requests = browser.new_context(viewport={"width": 360, "height": 740}, offline=True).new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(alone.as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [alone.as_uri()]
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.locator("svg").count() == len(list((twins[0] / "figures").iterdir()))
    assert page.locator(".page-one svg:visible").bounding_box()["width"] <= 360
    assert page.locator("nav a").count() >= 10
    targets = page.eval_on_selector_all("a[href^='#']", "links => links.map(link => link.hash.slice(1))")
    assert [name for name in targets if page.locator(f"[id='{name}']").count() != 1] == []
    assert page.locator("script").count() == page.locator("body > script").count() == 1  # ours, and not the title's
    assert page.title().startswith(TYPED)
    assert page.locator("#x").inner_text() == f"On {TYPED}"
    assert "hunter2" not in alone.read_text()
    assert alone.stat().st_size < 2e6
    printed = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True)))
    assert "The last 250 days" in words(printed.pages[0])
    assert len(printed.pages) < 30


def test_figures_and_tables_are_numbered_in_order(twins):
    text = (twins[0] / "report.html").read_text()
    for word in ("Figure", "Table"):
        numbers = [int(number) for number in re.findall(rf"<b>{word}\s(\d+)</b>", text)]
        assert numbers == list(range(1, len(numbers) + 1))
        assert len(numbers) > 10


@pytest.mark.parametrize(
    ("template", "failure", "reason"),
    [
        ('{{ chart("absent", "A", alt="A") }}', RunError, "not drawn: absent"),
        ("![A picture](absent.png)", RunError, "absent.png"),
        ("{{ v.absent }}", InputError, "the chapter method failed"),
        ("{{ r.__class__.__init__ }}", InputError, "unsafe"),
    ],
)
def test_a_missing_figure_or_a_faulty_template_is_an_error(twins, template, failure, reason):
    results = Edition(twins[0]).results
    for name in set(results.chapters) - {"method"}:
        del results.chapters[name]
    with pytest.raises(failure, match=reason):
        render_document(compose(results, {"method.md.j2": template}), {}, ["html"], find_quarto())


def test_a_template_may_use_quartos_own_blocks(twins):
    results = Edition(twins[0]).results
    for name in set(results.chapters) - {"method"}:
        del results.chapters[name]
    template = (
        '::: {.content-visible when-format="html"}\nScreen\n:::\n\n::: {.content-hidden when-format="html"}\nPaper\n:::'
    )
    files = render_document(compose(results, {"method.md.j2": template}), {}, ["html", "pdf"], find_quarto())
    texts = files["html"].decode().partition("<main>")[2], words(PdfReader(io.BytesIO(files["pdf"])).pages[0])
    assert [re.findall("Screen|Paper", text) for text in texts] == [["Screen"], ["Paper"]]


def test_the_brief_is_the_same_beside_the_report_alone_and_from_the_cache(twins, tmp_path, monkeypatch):
    monkeypatch.setenv("RISKBRIEF_CACHE", str(tmp_path))
    edition = Edition(twins[0])
    request, analysis = replace(edition.request(), overrides={}), Output({RESULTS: edition.read(RESULTS)}, {})
    beside, alone = (render(request, analysis, formats, None).files for formats in (["html", "brief"], ["brief"]))
    assert b"Reading this brief" not in beside["report.html"]
    monkeypatch.setattr(Workspace, "converting", None)
    assert beside["brief.pdf"] == alone["brief.pdf"] == render(request, analysis, ["brief"], None).files["brief.pdf"]


def test_chosen_chapters_are_printed_in_that_order_after_page_one(twins):
    results = Edition(twins[0]).results
    style = replace(results.settings.report, chapters=("study", "returns"))
    markdown = compose(replace(results, settings=replace(results.settings, report=style))).markdown
    assert re.findall(r"^# (\w).*#sec-(\w+)", markdown, re.MULTILINE) == [("1", "study"), ("2", "returns")]


@pytest.mark.parametrize(
    ("version", "named", "chosen"), [("1.10.2", False, True), ("1.4.1", False, False), ("1.9.1", True, True)]
)
def test_quarto_is_the_named_one_else_a_supported_one_on_path_else_ours(tmp_path, monkeypatch, version, named, chosen):
    program = tmp_path / "quarto"
    program.write_text(f"#!/bin/sh\necho {version}\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", "" if named else str(tmp_path))
    found = find_quarto.__wrapped__(str(program) if named else None)
    assert (found.path == program, found.version) == (chosen, version if chosen else install.PINNED)
    with pytest.raises(InputError, match="does not run"):
        find_quarto(str(tmp_path / "absent"))
