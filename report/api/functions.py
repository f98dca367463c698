"""The functions that `import riskbrief` offers."""

import dataclasses
import datetime
import threading
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from threadpoolctl import threadpool_limits

from riskbrief.report.api.arguments import (
    Data,
    DateLike,
    PathLike,
    SettingsLike,
    argument_folder,
    as_date,
    as_setting,
    check_is_data,
    settings_file,
)
from riskbrief.report.api.frames import closes_by_asset, name_of
from riskbrief.report.api.result import Report
from riskbrief.report.building import steps
from riskbrief.report.building.backtest import backtest_request
from riskbrief.report.building.build import request_at
from riskbrief.report.cache import Cache
from riskbrief.report.config import Config
from riskbrief.report.editions.edition import Edition
from riskbrief.report.editions.manifest import MANIFEST, decode_manifest
from riskbrief.report.editions.request import BuildRequest
from riskbrief.report.editions.store import EditionStore
from riskbrief.report.folders import cache_folder
from riskbrief.report.sources import load as sources
from riskbrief.report.sources.files.read import source_of
from riskbrief.report.sources.fred import Fred

_ONE_AT_A_TIME = threading.Lock()  # calls that overlap would restore each other's limit on threads


def analyse(
    prices: Data,
    *,
    holdings: "Data | None" = None,
    fx: "Data | None" = None,
    implied_vol: "Data | None" = None,
    panel: "Data | None" = None,
    series: str | None = None,
    as_of: DateLike | None = None,
    settings: SettingsLike | None = None,
    **options: object,
) -> Report:
    """Compute what `riskbrief build` computes, without writing an edition.

    Args:
        prices: Daily closes by date: a Series, or a DataFrame with columns such as Open, High, Low and Close. For a
            book, a column for each instrument, or a row for each instrument and day. Any table may also be a path.
        holdings: A book's holdings: `instrument` as a column or as the index, and `quantity`, `value` or `weight`.
        fx: A book's exchange rates by date, in columns such as EURUSD.
        implied_vol: The series' implied volatility by date, in annual percentage points.
        panel: Closes of many assets, for the panel study.
        series: The name in the report. By default, the name of the Series or the file.
        as_of: Use no later close.
        settings: The path of a settings file, or its tables as a dict, such as `{"report": {"position": 1e7}}`.
        options: Any other setting under `[data]`, such as `currency="CHF"`, `column="Close"` or `start="2020-01-01"`.

    Raises:
        InputError: The data or the settings are wrong. The message is the command's.
        RunError: The input was fine but the work failed, as when FRED was asked for and did not answer.
    """
    tables = {"prices": prices if holdings is None else closes_by_asset(prices), "holdings": holdings}
    tables |= {"fx": closes_by_asset(fx), "implied_vol": implied_vol, "panel": closes_by_asset(panel)}
    check_is_data(
        prices=prices, **{name: each for name, each in tables.items() if name != "prices" and each is not None}
    )
    day = None if as_of is None else as_date(as_of, "as_of")
    with argument_folder() as folder:
        flags = {name: as_setting(each, name, folder) for name, each in (tables | options).items()}
        (config,) = settings_file(settings, folder).series(series=series, **flags)
        if not (config.data.series or config.data.is_book):
            name = name_of(prices) or Path(source_of(Path(flags["prices"])).name).stem[:100]
            config = replace(config, data=replace(config.data, series=name))
        request = _request(config, day, folder)
    return _computed(request, config)


def backtest(
    forecasts: Data, *, series: str | None = None, settings: SettingsLike | None = None, **options: object
) -> Report:
    """Compute what `riskbrief backtest` computes, without writing an edition.

    Args:
        forecasts: A row for each day, with its date, `pnl`, `var_99` and any other VaR and ES; or such a file's path.
        series: The name in the report.
        settings: The path of a settings file, or its tables as a dict.
        options: Any other option of the command, such as `timing="on"`, `var_column="VaR"` or `level=99`.

    Raises:
        InputError: The data or the options are wrong. The message is the command's.
    """
    check_is_data(forecasts=forecasts)
    with argument_folder() as folder:
        config = settings_file(settings, folder).common
        file = Path(as_setting(forecasts, "forecasts", folder))
        request = backtest_request(file, config, series, as_setting(options, "options", folder))
    return _computed(request, config)


def load(path: PathLike, date: DateLike | None = None) -> Report:
    """Open a stored edition of any release. Each file is checked against its hash when it is read.

    Args:
        path: The folder of an edition, or that of a series, such as `editions/SP500`.
        date: For the folder of a series: the close, or a revision such as "2026-11-13.r1". The latest by default.

    Raises:
        InputError: There is no such edition.
        RunError: The edition was altered, or has a newer format than this release knows.
    """
    folder = Path(path).resolve()  # so that neither `latest` nor the working folder can move under the report
    wanted = date if date is None or isinstance(date, str) else str(as_date(date, "date"))
    is_edition = wanted is None and (folder / MANIFEST).exists()
    edition = Edition(folder) if is_edition else EditionStore(folder).find(wanted)
    return Report(edition.manifest, edition.read, edition=edition)


def _request(config: Config, as_of: datetime.date | None, folder: Path) -> BuildRequest:
    """Whatever the commands would keep of the prices goes into the temporary `folder`."""
    data, fred = config.data, Fred(config.fred)
    if not data.is_book:
        return request_at(sources.load(data, fred, folder, as_of, config.settings), as_of, config)
    book = sources.load_holdings(data, config.book, fred, folder, as_of)
    return request_at(dataclasses.replace(book, cache=Cache(folder)), as_of, config)


def _computed(request: BuildRequest, config: Config) -> Report:
    # For the length of the call, numpy is set as the commands have it. Sums split over threads round differently.
    with _ONE_AT_A_TIME, threadpool_limits(1), np.errstate(all="warn", under="ignore"):
        analysis = steps.analyse(request.inputs)
    Cache(cache_folder()).prune()
    manifest = decode_manifest(steps.edition_files(request, (), analysis)[MANIFEST], config.data.name)
    return Report(manifest, analysis.files.__getitem__, request=request, quarto=config.report.quarto)
