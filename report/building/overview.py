"""Write the overview of a run over many series. It shows the present, so each one replaces the last."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

from riskbrief.analysis.measures import MAIN_VAR
from riskbrief.analysis.results import Chapter
from riskbrief.report import clock, formats
from riskbrief.report.building.branding import read_logo
from riskbrief.report.config import Config
from riskbrief.report.editions.manifest import Manifest, sha256
from riskbrief.report.editions.store import OVERVIEW
from riskbrief.report.files import locked, replace_file
from riskbrief.report.version import code_digest


def _row(edition: Manifest) -> dict[str, object]:
    """Series and books alike are ranked by their risk as a share of value."""
    is_book = edition.currency is not None
    return {
        "series": edition.series,
        "date": str(edition.date),
        "var_99": edition.var_of_nav,
        "es_975": edition.es_of_nav,
        "var_99_money": edition.headline[MAIN_VAR.name] if is_book else None,
        "currency": edition.currency or "",
        "change": edition.change,
        "zone": edition.zone or "none",
        "attention": edition.findings["summary.attention"] == "needed",
    }


def _rendered(ranks: Chapter, editions: Sequence[Manifest], config: Config, wanted: frozenset[str]) -> dict[str, bytes]:
    from riskbrief.report.document.jinja import environment
    from riskbrief.report.document.model import Document, Masthead
    from riskbrief.report.document.parts import Parts
    from riskbrief.report.quarto.install import find_quarto
    from riskbrief.report.quarto.render import render_document

    parts, style = Parts(), config.settings.report
    jinja = environment("markdown")
    jinja.globals |= parts.functions()
    markdown = jinja.get_template("overview.qmd.j2").render(v=ranks.values, t=ranks.tables)
    date = max((edition.date for edition in editions), default=clock.today())
    masthead = Masthead(
        title=style.title,
        subject="Overview",
        dateline=f"Latest close {formats.long_day(date)}" if editions else formats.long_day(date),
        date=date,
        stamp="DEMO" if any(edition.demo for edition in editions) else "",
        style=style,
    )
    document = Document(
        masthead=masthead, markdown=parts.resolve(markdown), parts=parts.parts, logo=read_logo(config.report.logo)
    )
    return render_document(document, {}, wanted, find_quarto(config.report.quarto))


def write_overview(
    out: Path, config: Config, editions: Sequence[Manifest], problems: Mapping[str, str], wanted: frozenset[str]
) -> list[Path]:
    """The files of the overview, made anew only if what they show has changed."""
    folder, rows = out / OVERVIEW, [_row(edition) for edition in editions]
    paths = {name: folder / f"overview.{name}" for name in ("pdf", "html", "json")}
    kept = [path for name, path in paths.items() if name in wanted | {"json"}]
    shown = [rows, problems, sorted(wanted), config.report, read_logo(config.report.logo), code_digest()]
    fingerprint, stamp = sha256(msgspec.json.encode(shown)).encode(), folder / ".fingerprint"
    with locked(folder / ".lock"):
        if all(path.exists() for path in (stamp, *kept)) and stamp.read_bytes() == fingerprint:
            return kept
        from riskbrief.analysis.overview import overview

        for path in (stamp, *paths.values()):  # if what follows fails, yesterday's must not pass for today's
            path.unlink(missing_ok=True)
        ranks = overview(rows, problems)
        files = _rendered(ranks, editions, config, wanted) if wanted & {"pdf", "html"} else {}
        for name, content in (files | {"json": msgspec.json.encode(ranks)}).items():
            replace_file(paths[name], content)
        replace_file(stamp, fingerprint)
    return kept
