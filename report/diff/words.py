"""The diff in words: a screen of text, or a document."""

from msgspec.structs import replace

from riskbrief.analysis.changes.compare import Diff
from riskbrief.analysis.measures import MAIN_VAR
from riskbrief.analysis.results import Results, Scalar
from riskbrief.report import formats
from riskbrief.report.document.compose import masthead_of
from riskbrief.report.document.jinja import environment
from riskbrief.report.document.model import Document
from riskbrief.report.document.parts import Parts


def cell(value: Scalar) -> str:
    """Any table's cell. Five digits show every change that is not folded away."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return formats.plain(float(f"{value:.5g}"))
    return value if isinstance(value, str) else formats.number(value)


def _variables(diff: Diff) -> dict[str, object]:
    moves = diff.headline.values()
    causes = [cause for cause in diff.headline[MAIN_VAR.name].causes if any(move.causes[cause] for move in moves)]
    return {"d": diff, "causes": causes}


def as_text(diff: Diff) -> str:
    return environment("text").get_template("diff.txt.j2").render(_variables(diff))


def as_document(diff: Diff, new: Results, logo: tuple[str, bytes] | None = None) -> Document:
    parts, jinja, masthead = Parts(), environment("markdown"), masthead_of(new)
    jinja.globals |= parts.functions()
    jinja.filters["cell"] = cell
    markdown = jinja.get_template("diff.qmd.j2").render(_variables(diff), r=new)
    masthead = replace(
        masthead,
        title="What changed",
        subject=masthead.subject if diff.old.series == diff.new.series else f"{diff.old.series} to {diff.new.series}",
        dateline=f"Edition {diff.old.name} to {diff.new.name}",
        stamp="DEMO" if diff.old.demo or diff.new.demo else "",
    )
    return Document(masthead=masthead, markdown=parts.resolve(markdown), parts=parts.parts, logo=logo)
