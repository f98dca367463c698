"""The HTML's scripts, in Chromium at the width of a phone."""

import datetime

import numpy as np
import pytest

from riskbrief.analysis.settings import ReportSettings
from riskbrief.report import formats
from riskbrief.report.document.jinja import environment
from riskbrief.report.document.model import Document, Masthead
from riskbrief.report.document.parts import Parts
from riskbrief.report.figures import kit
from riskbrief.report.figures.export import as_svg, picture_of
from riskbrief.report.figures.readout import readout
from riskbrief.report.quarto.install import find_quarto
from riskbrief.report.quarto.render import render_document

TYPED = "<img src=x> 'a' &amp; \"b\""
DATES = [str(day) for day in np.busday_offset("2024-09-02", np.arange(40))]
ROWS = [
    ["b10", "−1,200", "2 Jan 2024"],
    ["b9", "–", "10 Dec 2023"],
    [TYPED, "900", "1 Feb 2024"],
    ["a", "10,000.5", ""],
    ["c", "−30", "3 Jan 2024"],
]
TEMPLATE = """
{{ chart("chart", "A chart", alt="A chart") }}
{% call(row) table("table", "A table", ["Name", "Value", "Day"], sortable=true) %}
{% for cells in rows %}{{ row(*cells) }}{% endfor %}{{ row("Total", "9,670", "", foot=true) }}
{% endcall %}
"""


@kit.chart_style()
def chart(values=None):
    values = np.where(np.arange(40) == 38, np.nan, np.arange(40) / -1000) if values is None else values
    figure, (axes,) = kit.canvas(2)
    axes.plot(kit.days(DATES), np.arange(40))
    axes.plot(kit.days(DATES[5]), 5, "o", color="#123456")
    readout(axes, DATES, {TYPED: values, "Exception": np.arange(40) == 5})
    readout(axes, DATES[:2], {"Money": [1234.4, None]}, formats.number)
    return as_svg(figure, "chart")


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    parts, jinja = Parts(), environment("markdown")
    markdown = parts.resolve(jinja.from_string(TEMPLATE).render(parts.functions(), rows=ROWS))
    masthead = Masthead(title="T", subject="S", dateline="D", date=datetime.date(2024, 1, 2), style=ReportSettings())
    document = Document(masthead=masthead, markdown=markdown, parts=parts.parts)
    path = tmp_path_factory.mktemp("browser") / "page.html"
    path.write_bytes(render_document(document, {"chart": chart()}, ["html"], find_quarto())["html"])
    return path


def opened(browser, file, **options):
    page = browser.new_context(viewport={"width": 360, "height": 740}, offline=True, **options).new_page()
    page.goto(file.as_uri())
    return page


def shown(page):
    """What the label says. It must lie within the screen, and make the page no wider."""
    box = page.locator(".readout").bounding_box()
    assert 0 <= box["x"] <= box["x"] + box["width"] <= page.evaluate("document.documentElement.scrollWidth") <= 360
    return page.locator(".readout > *").all_inner_texts()


@pytest.mark.parametrize("touch", [False, True])
def test_pointing_at_a_mark_shows_its_day(browser, file, touch):
    page = opened(browser, file, has_touch=touch)
    mark = page.locator("use[style*='#123456']").bounding_box()
    x, y = mark["x"] + mark["width"] / 2, mark["y"]
    (page.touchscreen.tap if touch else page.mouse.move)(x, y)
    assert shown(page) == ["9 Sep 2024", TYPED, "−0.50%", "Exception", "yes"]
    cursor = page.locator(".cursor.shown").bounding_box()
    assert cursor["x"] + cursor["width"] / 2 == pytest.approx(x, abs=0.5)
    (page.touchscreen.tap if touch else page.mouse.move)(100, 10)
    assert shown(page) == []


def test_the_keys_walk_through_the_days_and_scroll_the_chart(browser, file):
    page = opened(browser, file)
    page.keyboard.press("Tab")
    for key, expected in [
        ("ArrowLeft", ["25 Oct 2024", TYPED, "−3.90%"]),
        ("ArrowLeft", ["24 Oct 2024"]),
        ("Home", ["2 Sep 2024", TYPED, "0.00%", "Money", "1,234"]),
        ("ArrowRight", ["3 Sep 2024", TYPED, "−0.10%"]),
        ("Escape", []),
    ]:
        page.keyboard.press(key)
        assert shown(page) == expected
        assert all(0 < each.bounding_box()["x"] < 360 for each in page.locator(".cursor.shown").all())


def test_headings_sort_numbers_dates_and_names_and_leave_the_total_last(browser, file):
    page = opened(browser, file)

    def after(heading):
        page.get_by_role("button", name=heading).press("Enter")
        return page.locator("td:first-child").all_inner_texts()

    assert after("Value") == ["a", TYPED, "c", "b10", "b9", "Total"]
    assert page.locator("th[aria-sort=descending]").inner_text() == "Value"
    assert after("Value") == ["b10", "c", TYPED, "a", "b9", "Total"]
    assert after("Value") == [*(name for name, *_ in ROWS), "Total"]
    assert after("Day") == [TYPED, "c", "b10", "b9", "a", "Total"]
    assert after("Name") == [TYPED, "a", "b9", "b10", "c", "Total"]


def test_without_scripts_nothing_is_missing_and_nothing_is_offered(browser, file):
    page = opened(browser, file, java_script_enabled=False)
    assert page.locator("svg:visible").count() == 1
    assert page.locator("td:visible").count() == 18
    assert page.locator("button, .how, img").count() == 0


def test_a_picture_holds_no_readout_and_a_series_of_the_wrong_length_is_refused():
    assert picture_of(chart()).startswith("<svg xmlns")
    with pytest.raises(ValueError, match="one value for each date"):
        chart(values=[1.0])
