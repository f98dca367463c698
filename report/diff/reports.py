"""What each of two editions says: its own HTML, or else its stored results in today's words."""

from collections.abc import Mapping
from dataclasses import replace

from riskbrief.analysis.changes.compare import LEFT_OUT
from riskbrief.analysis.layouts import LAYOUTS
from riskbrief.report.diff.printed import PAGE_ONE, PrintedChapter, read_report
from riskbrief.report.diff.redline import Redline, redline
from riskbrief.report.document.compose import compose
from riskbrief.report.document.model import Chart
from riskbrief.report.editions.edition import FORMAT_FILES, Edition
from riskbrief.report.quarto.install import Quarto
from riskbrief.report.quarto.render import render_document


def _reworded(edition: Edition, overrides: Mapping[str, str], quarto: Quarto, failed: list[str]) -> bytes:
    """The templates are riskbrief's and those in the settings. Those stored in the edition are never run."""
    document = compose(edition.results, overrides, failed=failed)
    blank = {name: "" for part in document.parts if isinstance(part, Chart) for name in (part.name, part.narrow)}
    return render_document(document, blank, ["html"], quarto)["html"]


def compare_reports(old: Edition, new: Edition, overrides: Mapping[str, str], quarto: Quarto) -> Redline:
    reports: list[dict[str, PrintedChapter]] = []
    reworded: list[str] = []
    failed: list[str] = []
    for side, edition in (("old", old), ("new", new)):
        if FORMAT_FILES["html"] in edition.manifest.files:
            html = edition.read(FORMAT_FILES["html"])
        else:
            html = _reworded(edition, overrides, quarto, failed)
            reworded.append(side)
        reports.append(read_report(html.decode()))
    layout = LAYOUTS[new.results.kind]
    lacking = dict.fromkeys(PAGE_ONE if name in layout.page_one else name for name in failed if name not in LEFT_OUT)
    titles = {name: chapter.title for report in reports for name, chapter in report.items()}
    before, after = [{name: report[name] for name in report if name not in lacking} for report in reports]
    not_compared = [titles.get(name, name.replace("_", " ").capitalize()) for name in lacking]
    return replace(redline(before, after, layout), reworded=reworded, not_compared=not_compared)
