"""The redline: of texts written here, of real editions, and of one that release 0.1 stored."""

import re
import shutil
from pathlib import Path

import pytest

from riskbrief.analysis.layouts import LAYOUTS
from riskbrief.report.diff.printed import read_report
from riskbrief.report.diff.redline import redline
from riskbrief.report.diff.wording import is_material, marked
from riskbrief.report.editions.edition import Edition
from tests.support.commands import succeed

STORED = Path(__file__).parents[1] / "editions" / "release-0.1"
TYPED = "<script>x</script> #panic() $a$ {{< env HOME >}}"


def written(spans):
    return "".join({"same": "{}", "old": "[{}]", "new": "{{{}}}"}[span.mark].format(span.text) for span in spans)


def compared(old, new, chapter="stress"):
    reports = (read_report(f'<main><h1 id="sec-{chapter}">3\xa0 Title</h1>{each}</main>') for each in (old, new))
    found = redline(*reports, LAYOUTS["series"]).chapters[-1]
    assert found.title == "Title"
    return found


def lines(changes):
    return [written(spans) for _, spans in changes.text.lines]


def table(*rows):
    header, *body = (row.split(",") for row in rows)
    cells = ["".join(f'<th class="{"r" if at else "l"}">{text}</th>' for at, text in enumerate(header))]
    cells += ["".join(f"<td>{text}</td>" for text in row) for row in body]
    return f'<figure id="t"><table>{"".join(f"<tr>{row}</tr>" for row in cells)}</table></figure>'


@pytest.mark.parametrize(
    ("old", "new", "expected", "material"),
    [
        ("It is 1,200.5 now", "It is 1,300.5 now", "It is [1,200.5]{1,300.5} now", False),
        ("It is 4.0%.", "It is 4.5%.", "It is [4.0%]{4.5%}.", True),
        ("It is 0.1", "It is 0.2", "It is [0.1]{0.2}", False),
        ("p is 0.002", "p is <0.001", "p is [0.002]{<0.001}", False),
        ("2 exceptions", "3 exceptions", "[2]{3} exceptions", True),
        ("By −3.0", "By +3.0", "By [−3.0]{+3.0}", True),
        ("On Friday 1 May 2026 it", "On Monday 4 May 2026 it", "On [Friday 1 May 2026]{Monday 4 May 2026} it", False),
        ("It is not rejected", "It is rejected", "It is [not ]rejected", True),
        ("A quiet day here", "A wild night here", "A [quiet day]{wild night} here", True),
    ],
)
def test_words_are_marked_and_judged(old, new, expected, material):
    assert (written(marked(old, new)), is_material(old, new, 0.1)) == (expected, material)


def test_sentences_are_paired_and_a_renumbered_reference_or_a_chart_is_no_change():
    old = "<p>See <a>Table\xa03</a>. This one goes. The test is not rejected at all. It has 100 days.</p><svg>1</svg>"
    new = "<p>See <a>Table\xa04</a>. The test is rejected at all. It has 101 days. Quite new words</p><svg>2</svg>"
    found = compared(old, new)
    assert lines(found.material) == ["[This one goes.]", "The test is[ not] rejected at all.", "{Quite new words}"]
    assert lines(found.minor) == ["It has [100]{101} days."]


@pytest.mark.parametrize(("chapter", "material"), [("stress", 2), ("league", 1), ("study", 0)])
def test_what_is_material_depends_on_the_part_of_the_report(chapter, material):
    found = compared("<p>It is 10. It is a red zone.</p>", "<p>It is 20. It is a green zone.</p>", chapter)
    assert (len(lines(found.material)), len(lines(found.minor))) == (material, 2 - material)


def test_a_card_that_turns_from_a_loss_to_a_profit_shows_its_old_label():
    card = '<div><span class="label">{}</span><span>USD {}</span></div>'.format
    loss, later_loss = card("Loss on 1 May 2026", 500), card("Loss on 4 May 2026", 900)
    assert lines(compared(loss, later_loss).material) == ["USD [500]{900}"]
    ((label, spans),) = compared(loss, card("Profit on 4 May 2026", 900)).material.text.lines
    assert (label, written(spans)) == ("Profit on 4 May 2026", "[Loss on 1 May 2026: ]USD [500]{900}")


def test_rows_and_columns_are_matched_by_name_whatever_their_order():
    old = table("Name,A,B", "same,1,2", "gone,1,2", "far,10,2", "near,100,2")
    found = compared(old, table("Name,B,A,C", "near,2,101,", "far,2,20,", "same,2,1,–", "came,2,1,3"))
    (material,), (minor,) = found.material.tables, found.minor.tables
    assert material.header == ["Name", "B", "A", "C (new)"]
    assert [(row.old, row.cells) for row in material.rows] == [
        (["far", "2", "10", ""], ["far", "2", "20", ""]),
        (["gone", "2", "1", ""], ["", "", "", ""]),
        (["", "", "", ""], ["came", "2", "1", "3"]),
    ]
    assert [row.cells for row in minor.rows] == [["near", "2", "101", ""]]


def test_the_redline_is_of_what_was_printed_stays_text_and_fits_a_phone(here, browser):
    Path("mine").mkdir()
    Path("mine/method.md.j2").write_text("# Mine\n\nIt says {{ r.settings.report.title }} in these words, no more.")
    settings = '[report]\ntemplates = "mine"\nposition = 1e6\nchapters = ["method"]\ntitle = "%s"'
    for day, title, kind in ((26, "Plain", "json"), (27, "Plain", "html"), (28, TYPED, "html")):
        Path("riskbrief.toml").write_text(settings % title)
        succeed("build", "--prices", "closes.csv", "--as-of", f"2024-06-{day}", "--formats", kind)
    shutil.rmtree("mine")
    Path("riskbrief.toml").unlink()
    file = Path(succeed("diff", "--formats", "html,pdf").stdout.splitlines()[-2])
    page = browser.new_context(viewport={"width": 360, "height": 740}, offline=True).new_page()
    page.goto(file.absolute().as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert TYPED in " ".join(page.locator("ins").all_inner_texts())
    summaries = [Edition(Path(f"editions/SP500/2024-06-{day}")).results.chapters["summary"] for day in (27, 28)]
    for tag, line, summary in zip(("del", "ins"), ("line-through", "underline"), summaries, strict=True):
        money = summary.tables["headline"].row(measure="var_99")["money"]
        assert f"{money:,.0f}" in page.locator(tag).all_inner_texts()
        assert page.locator(tag).first.evaluate("each => getComputedStyle(each).textDecorationLine") == line
    assert not re.search("Since last report|Why risk moved", page.locator("main").inner_text())


def test_an_edition_of_release_0_1_without_html_is_compared_as_far_as_it_can_be(here):
    shutil.copytree(STORED, "editions", symlinks=True)
    succeed("build", "--prices", "closes.csv", "--series", "INVENTED", "--formats", "json")
    file = Path(succeed("diff", "--formats", "html").stdout.splitlines()[-1])
    text = " ".join(re.sub("<[^>]*>", " ", file.read_text().partition("<main>")[2]).split())
    assert "Neither edition has HTML" in text
    assert re.search("Not compared, because [^:]*: Page one", text)
    assert "the 99% VaR" in text
