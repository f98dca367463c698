"""The conclusions that changed since a book's last report. Why its VaR moved is the chapter `changes`."""

from riskbrief.analysis.book.context import BookContext
from riskbrief.analysis.changes.flips import flips
from riskbrief.analysis.chapters.since import flips_table, is_news
from riskbrief.analysis.results import Chapter, all_findings
from riskbrief.analysis.tables import chapter


def compute(context: BookContext) -> Chapter:
    inputs, previous = context.inputs, context.inputs.previous
    if previous is None:
        return Chapter(missing="there is no earlier edition to compare with")
    now = all_findings({name: context.chapter(name) for name in ("summary", "exceptions", "data_checks")})
    flipped = flips(previous.findings, now, same_code=previous.code == inputs.code)
    news = [flip for flip in flipped if is_news(flip)]
    return chapter(values={"previous_date": previous.prices.dates[-1]}, tables={"flips": flips_table(news)})
