"""Page one for a notebook. It has the layout of the mail, whose inline styles leave the notebook's own alone."""

from base64 import b64encode

from riskbrief.analysis.layouts import LAYOUTS
from riskbrief.analysis.results import Results
from riskbrief.report.delivery.page import Page
from riskbrief.report.document.compose import compose, masthead_of
from riskbrief.report.document.jinja import environment
from riskbrief.report.document.model import Chart
from riskbrief.report.editions.request import BuildRequest
from riskbrief.report.figures.export import draw_chapters


def composed_page(results: Results, request: BuildRequest) -> Page:
    parts = compose(results, request.overrides, brief=True).page_one
    as_png = {part.narrow or part.name: part.name for part in parts if isinstance(part, Chart)}
    _, pngs = draw_chapters(results, LAYOUTS[results.kind].page_one, as_png)
    return Page(parts, {as_png[name]: ("png", png) for name, png in pngs.items()})


def page_html(results: Results, page: Page) -> str:
    images = {
        name: f"data:image/{kind};base64,{b64encode(data).decode()}" for name, (kind, data) in page.pictures.items()
    }
    template = environment("html").get_template("page_one.html.j2", globals={"zip": zip})
    return template.render(masthead=masthead_of(results), parts=page.parts, images=images, closing="")
