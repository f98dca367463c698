"""Write a diff as HTML, PDF or JSON."""

from collections.abc import Collection
from pathlib import Path

import msgspec

from riskbrief.report.building.branding import read_logo
from riskbrief.report.config.schema import ReportConfig
from riskbrief.report.diff.pair import Pair
from riskbrief.report.diff.words import as_document
from riskbrief.report.files import locked, replace_file


def _rendered(pair: Pair, formats: Collection[str], report: ReportConfig) -> dict[str, bytes]:
    from riskbrief.report.figures.diff import draw_overlays
    from riskbrief.report.quarto.install import find_quarto
    from riskbrief.report.quarto.render import render_document

    quarto, charts = find_quarto(report.quarto), draw_overlays(pair.old.results, pair.new.results)
    # The logo is the one in the settings: an edition's own could be an SVG that makes Typst read other files.
    return render_document(as_document(pair.diff, pair.new.results, read_logo(report.logo)), charts, formats, quarto)


def write_diff(pair: Pair, formats: Collection[str], out: Path, report: ReportConfig) -> list[Path]:
    contents = _rendered(pair, formats, report) if {"pdf", "html"} & set(formats) else {}
    if "json" in formats:
        contents["json"] = msgspec.json.encode(pair.diff)
    folder = pair.folder_in(out)
    files = {folder / f"diff.{suffix}": content for suffix, content in contents.items()}
    with locked(folder / ".lock"):
        for path, content in files.items():
            replace_file(path, content)
    return sorted(files)
