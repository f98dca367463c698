"""The conclusions that changed since a book's last report. Why its VaR moved is the chapter `changes`."""

from riskbrief.analysis.book.context import BookContext
from riskbrief.analysis.changes.flips import flips
from riskbrief.analysis.chapters.since import flips_table, is_news
from riskbrief.analysis.layouts import LAYOUTS
from riskbrief.analysis.results import Chapter, all_findings
from riskbrief.analysis.tables import chapter


def compute(context: BookContext) -> Chapter:
    inputs, previous = context.inputs, context.inputs.previous
    if previous is None:
        return Chapter(missing="there is no earlier edition to compare with")
    layout, listed = LAYOUTS["book"], inputs.settings.report.chapters or ()
    names = [*layout.chapters, *(name for name in layout.on_request if name in listed)]
    others = {name: context.chapter(name) for name in names if name != "since"}
    flipped = flips(previous.findings, all_findings(others), same_code=previous.code == inputs.code)
    news = [flip for flip in flipped if is_news(flip, inputs.settings.report)]
    return chapter(values={"previous_date": previous.prices.dates[-1]}, tables={"flips": flips_table(news)})
