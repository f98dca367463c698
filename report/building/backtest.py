"""Build the edition that validates somebody else's forecasts."""

from pathlib import Path

from msgspec.structs import replace

from riskbrief.analysis.inputs import Inputs, Prices, Source
from riskbrief.analysis.outside_inputs import Outside
from riskbrief.analysis.settings import ReportSettings, Settings, StudySettings
from riskbrief.report.building.branding import read_logo, read_overrides
from riskbrief.report.building.build import Built
from riskbrief.report.building.executors import usable_cores
from riskbrief.report.config import Config
from riskbrief.report.editions.edition import Edition
from riskbrief.report.editions.index import forget_removed
from riskbrief.report.editions.request import BuildRequest
from riskbrief.report.editions.store import EditionStore, store_of
from riskbrief.report.naming import check_same_kind
from riskbrief.report.sources.outside.check import last_day
from riskbrief.report.version import code_digest

TITLE = "VaR validation"


def backtest_inputs(outside: Outside, series: str, source: Source, settings: Settings) -> Inputs:
    """Only the look, the seed and the headline model apply. The rest, even the currency, is the daily report's."""
    style = settings.report
    look = ReportSettings(
        title=TITLE,
        organisation=style.organisation,
        accent=style.accent,
        disclaimer=style.disclaimer,
        paper=style.paper,
    )
    day = last_day(outside.pnl)
    return Inputs(
        series=series,
        source=source,
        prices=Prices((day,), ()),
        target_date=day,
        settings=Settings(report=look, study=StudySettings(seed=settings.study.seed), forecast=settings.forecast),
        outside=outside,
    )


def build_backtest(inputs: Inputs, config: Config, out: Path, formats: frozenset[str]) -> Built:
    """Publish the validation under the last day of its profit and loss, unless the same one is there."""
    store = store_of(out, inputs.series)
    request = BuildRequest(
        replace(inputs, code=code_digest()), read_overrides(config.report.templates), read_logo(config.report.logo)
    )
    if edition := _existing(store, request, formats):
        return Built(edition, new=False)
    from riskbrief.report.building import steps  # loads numpy, which a run with nothing to do never needs

    analysis = steps.analyse(request.inputs, usable_cores())
    pages = steps.render(request, analysis, formats, config.report.quarto, usable_cores())
    files = steps.edition_files(request, formats, analysis, pages)
    with store.lock():
        if edition := _existing(store, request, formats):
            return Built(edition, new=False)
        forget_removed(store)
        return Built(store.publish(inputs.target_date, files), new=True)


def _existing(store: EditionStore, request: BuildRequest, formats: frozenset[str]) -> Edition | None:
    check_same_kind(store, is_backtest=True)
    edition = store.on(request.inputs.target_date)
    if edition and edition.manifest.fingerprint == request.fingerprint() and formats <= set(edition.manifest.formats):
        return edition
    return None
