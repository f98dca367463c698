"""Write a diff as HTML, PDF or JSON."""

from collections.abc import Collection
from pathlib import Path

import msgspec

from riskbrief.report.building.branding import read_logo, read_overrides
from riskbrief.report.config.schema import ReportConfig
from riskbrief.report.diff.pair import Pair
from riskbrief.report.diff.words import as_document
from riskbrief.report.editions.index import forget_month, write_index
from riskbrief.report.editions.store import store_of
from riskbrief.report.files import locked, replace_file


def _rendered(pair: Pair, formats: Collection[str], report: ReportConfig) -> dict[str, bytes]:
    from riskbrief.report.diff.reports import compare_reports
    from riskbrief.report.figures.diff import draw_overlays
    from riskbrief.report.quarto.install import find_quarto
    from riskbrief.report.quarto.render import render_documents

    quarto, old, new = find_quarto(report.quarto), pair.old.results, pair.new.results
    compared = compare_reports(pair.old, pair.new, read_overrides(report.templates), quarto)
    # The logo is the one in the settings: an edition's own could be an SVG that makes Typst read other files.
    document = as_document(pair.diff, new, compared, read_logo(report.logo))
    wanted = {name: document for name in ("html", "pdf") if name in formats}
    return render_documents(wanted, lambda: draw_overlays(old, new), quarto)


def write_diff(pair: Pair, formats: Collection[str], out: Path, report: ReportConfig) -> list[Path]:
    contents = _rendered(pair, formats, report) if {"pdf", "html"} & set(formats) else {}
    if "json" in formats:
        contents["json"] = msgspec.json.encode(pair.diff)
    folder = pair.folder_in(out)
    files = {folder / f"diff.{suffix}": content for suffix, content in contents.items()}
    with locked(folder / ".lock"):
        for path, content in files.items():
            replace_file(path, content)
    if (store := store_of(out, pair.diff.new.series)).names():
        forget_month(store, pair.diff.new.name)
        write_index(out)
    return sorted(files)
