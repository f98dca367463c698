"""Build the edition that validates somebody else's forecasts."""

from collections.abc import Mapping
from pathlib import Path

import msgspec
from msgspec.structs import replace

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.inputs import Inputs, Prices, Source
from riskbrief.analysis.outside_inputs import Outside
from riskbrief.analysis.settings import ReportSettings, Settings, StudySettings
from riskbrief.report.building.branding import read_logo, read_overrides
from riskbrief.report.building.build import Built
from riskbrief.report.building.executors import usable_cores
from riskbrief.report.config import Config
from riskbrief.report.editions.edition import Edition
from riskbrief.report.editions.index import forget_month
from riskbrief.report.editions.request import BuildRequest
from riskbrief.report.editions.store import EditionStore, store_of
from riskbrief.report.errors import suggestion
from riskbrief.report.naming import check_same_kind
from riskbrief.report.sources.files.read import source_of
from riskbrief.report.sources.outside.check import last_day
from riskbrief.report.sources.outside.options import HIGHEST_LEVEL, LOWEST_LEVEL, BacktestOptions
from riskbrief.report.sources.outside.read import read_forecasts
from riskbrief.report.sources.request import DataSettings
from riskbrief.report.version import code_digest

TITLE = "VaR validation"
FORMATS = ("pdf", "html", "xlsx", "json")
_SPELLING = ("date_column", "date_order", "decimal", "encoding", "sheet", "timezone", "shift_days")
_ALLOWED = {
    "timing": "for or on",
    "level": f"a percentage from {LOWEST_LEVEL:g} to {HIGHEST_LEVEL:g}, such as 99",
    "var_sign": "positive or negative",
    "var_scale": "a positive number",
    "pnl_sign": "profit or loss",
    "date_order": "dmy, mdy or ymd",
    "decimal": "point or comma",
    "shift_days": "-1, 0 or 1",
}


def _check(kind: type[BacktestOptions | DataSettings], given: dict[str, object]) -> None:
    for name, value in given.items():
        try:
            msgspec.convert({name: value} | ({"prices": "FILE"} if kind is DataSettings else {}), kind)
        except msgspec.ValidationError as error:
            option = "--" + name.replace("_", "-")
            problem = f"{option} takes {_ALLOWED[name]}, not {value}" if name in _ALLOWED else f"{option}: {error}"
            raise InputError(problem) from None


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


def backtest_request(file: Path, config: Config, series: str | None, options: Mapping[str, object]) -> BuildRequest:
    """Read and check a file of forecasts. `options` are the command's, by name, and None where they are not given."""
    known = (*BacktestOptions.__struct_fields__, *_SPELLING)
    if unknown := [name for name in options if name not in known]:
        raise InputError(f"a backtest has no option {unknown[0]}{suggestion(unknown[0], known)}")
    source = source_of(file)
    name = series or Path(source.name).stem[:100] or "backtest"
    meaning = {option: value for option, value in options.items() if option not in _SPELLING}
    spelling = {"series": name} | {option: options.get(option) for option in _SPELLING}
    _check(BacktestOptions, meaning)
    _check(DataSettings, spelling)
    outside = read_forecasts(
        file,
        msgspec.convert(spelling | {"prices": source.name or name}, DataSettings),
        msgspec.convert(meaning, BacktestOptions),
    )
    inputs = replace(backtest_inputs(outside, name, source, config.settings), code=code_digest())
    return BuildRequest(inputs, read_overrides(config.report.templates), read_logo(config.report.logo))


def build_backtest(request: BuildRequest, config: Config, out: Path, formats: frozenset[str]) -> Built:
    """Publish the validation under the last day of its profit and loss, unless the same one is there."""
    store = store_of(out, request.inputs.series)
    if edition := _existing(store, request, formats):
        return Built(edition, new=False)
    from riskbrief.report.building import steps  # loads numpy, which a run with nothing to do never needs

    analysis = steps.analyse(request.inputs, usable_cores())
    pages = steps.render(request, analysis, formats, config.report.quarto, usable_cores())
    files = steps.edition_files(request, formats, analysis, pages)
    with store.lock():
        if edition := _existing(store, request, formats):
            return Built(edition, new=False)
        forget_month(store, str(request.inputs.target_date))
        return Built(store.publish(request.inputs.target_date, files), new=True)


def _existing(store: EditionStore, request: BuildRequest, formats: frozenset[str]) -> Edition | None:
    check_same_kind(store, is_backtest=True)
    edition = store.on(request.inputs.target_date)
    if edition and edition.manifest.fingerprint == request.fingerprint() and formats <= set(edition.manifest.formats):
        return edition
    return None
