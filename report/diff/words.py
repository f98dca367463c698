"""The diff in words: a screen of text, or a document."""

from msgspec.structs import replace

from riskbrief.analysis.changes.compare import Diff
from riskbrief.analysis.measures import MEASURES
from riskbrief.analysis.results import Results
from riskbrief.report.diff.redline import Redline
from riskbrief.report.diff.wording import MATERIAL
from riskbrief.report.document.compose import masthead_of
from riskbrief.report.document.jinja import environment
from riskbrief.report.document.model import Document, Folded
from riskbrief.report.document.parts import Parts
from riskbrief.report.document.parts import as_text as one_line


def _variables(diff: Diff, new: Results) -> dict[str, object]:
    """`shares` and `money` hold the headline numbers in those units. Either may be empty."""
    chance = {name: move for name, move in diff.headline.items() if name == "p_loss"}
    shares, money = ({}, diff.headline) if diff.book else (diff.of_value | chance, diff.in_money)
    moves = [*shares.values(), *money.values()]
    causes = dict.fromkeys(cause for move in moves for cause in move.causes)
    return {
        "d": diff,
        "r": new,
        "shares": shares,
        "money": {name: move for name, move in money.items() if name in {each.name for each in MEASURES}},
        "currency": diff.book.currency if diff.book else new.settings.report.currency,
        "causes": [cause for cause in causes if any(move.causes.get(cause) for move in moves)],
    }


def as_text(diff: Diff, new: Results) -> str:
    return environment("text").get_template("diff.txt.j2").render(_variables(diff, new))


def as_document(diff: Diff, new: Results, redline: Redline, logo: tuple[str, bytes] | None = None) -> Document:
    parts, jinja, masthead = Parts(), environment("markdown"), masthead_of(new)
    jinja.globals |= parts.functions() | {
        "place": parts.place,
        "folded": lambda title, summary, inner: parts.place(Folded(title, one_line(summary), inner)),
    }
    markdown = jinja.get_template("diff.qmd.j2").render(_variables(diff, new), redline=redline, material_share=MATERIAL)
    masthead = replace(
        masthead,
        title="What changed",
        subject=masthead.subject if diff.old.series == diff.new.series else f"{diff.old.series} to {diff.new.series}",
        dateline=f"Edition {diff.old.name} to {diff.new.name}",
        stamp="DEMO" if diff.old.demo or diff.new.demo else "",
    )
    return Document(masthead=masthead, markdown=parts.resolve(markdown), parts=parts.parts, logo=logo)
