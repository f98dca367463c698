"""The results of one report, as Python objects."""

import datetime
import io
import re
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
import pandas as pd

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.results import Results, Scalar, Table
from riskbrief.analysis.tables import cells as plain_cells
from riskbrief.report.api.arguments import PathLike
from riskbrief.report.building import backtest, steps
from riskbrief.report.building.spreadsheet import table_file
from riskbrief.report.editions.edition import FORMAT_FILES, PAGE_ONE, RESULTS, Edition
from riskbrief.report.editions.manifest import MANIFEST, Manifest
from riskbrief.report.editions.request import BuildRequest
from riskbrief.report.editions.status import headline_line
from riskbrief.report.errors import suggestion
from riskbrief.report.files import replace_file
from riskbrief.report.version import code_digest

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
# These columns stay text, even if the user's names look like dates.
_USERS_NAMES = ("instrument", "group", "scenario", "stress", "limit", "model", "name")


class Report:
    """Every number of one report. `analyse`, `backtest` and `load` make one."""

    def __init__(
        self,
        manifest: Manifest,
        read: Callable[[str], bytes],
        *,
        request: BuildRequest | None = None,
        edition: Edition | None = None,
        quarto: str | None = None,
    ) -> None:
        self._manifest, self._read, self._encoded = manifest, read, read(RESULTS)
        self._request, self._edition, self._quarto = request, edition, quarto

    @cached_property
    def _results(self) -> Results:
        return msgspec.json.decode(self._encoded, type=Results)

    @property
    def series(self) -> str:
        """The name of the series, book or backtest."""
        return self._manifest.series

    @property
    def date(self) -> datetime.date:
        """The last close."""
        return self._manifest.date

    @property
    def target_date(self) -> datetime.date:
        """The trading day that the headline forecasts are about."""
        return self._manifest.target_date

    @property
    def headline(self) -> dict[str, float | None]:
        """The main numbers, such as `var_99`. A loss is positive: a log return for a series, and money for a book.

        A backtest forecasts nothing, and gives `confidence`, `recent_days` and `recent_exceptions`.
        """
        return dict(self._manifest.headline)

    @property
    def findings(self) -> dict[str, str]:
        """Every conclusion, by "chapter.finding", such as "summary.traffic_light"."""
        return dict(self._manifest.findings)

    @property
    def values(self) -> dict[str, Scalar]:
        """Every single value, by "chapter.value". A date is ISO text, and an undefined value is None."""
        chapters = self._results.chapters.items()
        return {f"{name}.{key}": value for name, chapter in chapters for key, value in chapter.values.items()}

    @cached_property
    def _tables(self) -> dict[str, Table]:
        """A table that has no CSV file is called "chapter.table" if another chapter has one of its name."""
        found = [(at, *each) for at, chapter in self._results.chapters.items() for each in chapter.tables.items()]
        uses = Counter(name for _, name, _ in found)
        return {name if table.export or uses[name] == 1 else f"{at}.{name}": table for at, name, table in found}

    @property
    def table_names(self) -> list[str]:
        """The names that `table` takes."""
        return list(self._tables)

    def table(self, name: str) -> pd.DataFrame:
        """Return a table with the columns of `tables/NAME.csv`. `attrs["undefined"]` says why a column has gaps."""
        if name not in self._tables:
            raise InputError(f"there is no table {name!r}{suggestion(name, self.table_names)}{self._lacking()}")
        table = self._tables[name]
        columns = _stored_columns(self._read(table_file(name))) if table.csv_only else table.columns
        frame = pd.DataFrame({heading: _column(heading, cells) for heading, cells in columns.items()})
        frame.attrs["undefined"] = dict(table.undefined)
        return frame

    def _lacking(self) -> str:
        chapters = self._results.chapters.items()
        return "".join(f". The chapter {name} is missing: {each.missing}" for name, each in chapters if each.missing)

    @property
    def figure_names(self) -> list[str]:
        """The names that `figure` takes. The first use draws every chart, to see which of them have data."""
        return list(self._figure_names)

    @cached_property
    def _figure_names(self) -> list[str]:
        from riskbrief.report.figures.standalone import chart_names, standalone_figure

        return [name for name in chart_names(self._results) if standalone_figure(self._results, name)]

    def figure(self, name: str) -> "Figure":
        """Draw a chart as a new matplotlib figure. pyplot does not know it, so it needs no closing."""
        from riskbrief.report.figures.standalone import standalone_figure

        if figure := standalone_figure(self._results, name):
            return figure
        raise InputError(f"this report has no chart {name!r}{suggestion(name, self.figure_names)}")

    def write(self, path: PathLike, *, brief: bool = False) -> Path:
        """Write the report as the path's suffix says: .pdf, .html, .xlsx or .json. `brief` gives the short PDF.

        The PDF and the HTML need Quarto, which is installed on first use. An edition gives the file that it stored.
        """
        target = Path(path)
        formats = {Path(file).suffix: name for name, file in FORMAT_FILES.items() if (name == "brief") == brief}
        if (chosen := formats.get(target.suffix.lower())) is None:
            raise InputError(f"{target} must end in {' or '.join(formats)}")
        if not target.parent.is_dir():
            raise InputError(f"there is no folder {target.parent}")
        if any((folder / MANIFEST).exists() and (folder / RESULTS).exists() for folder in target.resolve().parents):
            raise InputError(f"{target} is inside an edition, which is never changed; write it elsewhere")
        replace_file(target, self._document(chosen))
        return target

    def _document(self, chosen: str) -> bytes:
        file = FORMAT_FILES[chosen]
        if self._edition and file in self._manifest.files:
            return self._edition.read(file)
        if self._manifest.is_backtest and chosen not in backtest.FORMATS:
            raise InputError(f"a backtest has no {chosen}")
        if not (request := self._to_render()):
            held = ", ".join(each for each in FORMAT_FILES.values() if each in self._manifest.files)
            raise InputError(f"another release built this edition, so only its own files can be written: {held}")
        analysis = steps.Output({RESULTS: self._encoded}, {})
        return (analysis.files | steps.render(request, analysis, {chosen}, self._quarto).files)[file]

    def _to_render(self) -> BuildRequest | None:
        """An edition's own templates and logo are never run, and today's do not fit the results of other code."""
        if self._edition and self._manifest.tools.get("code") == code_digest():
            return BuildRequest(self._edition.inputs)
        return self._request

    def __repr__(self) -> str:
        return f"<Report {headline_line(self._manifest)}>"

    def _repr_html_(self) -> str | None:
        """Page one, for a notebook. Where there is none to show, the notebook falls back on the line of text."""
        from riskbrief.report.api.notebook import composed_page, page_html
        from riskbrief.report.delivery.page import page_one

        if self._edition and PAGE_ONE in self._manifest.files:
            return page_html(self._results, page_one(self._edition))
        request = self._to_render()
        return page_html(self._results, composed_page(self._results, request)) if request else None


def _stored_columns(content: bytes) -> dict[str, list[Scalar]]:
    frame = pd.read_csv(io.BytesIO(content))
    return {heading: plain_cells(frame[heading], exact=True) for heading in frame.columns}


def _column(heading: str, cells: list[Scalar]) -> "pd.Series[Any]":
    filled = {cell for cell in cells if cell is not None}
    if filled:
        are_dates = all(isinstance(cell, str) and _ISO_DATE.fullmatch(cell) for cell in filled)
    else:
        are_dates = heading.rpartition("_")[2] == "date"
    if are_dates and heading not in _USERS_NAMES:
        return pd.Series(cells, dtype="datetime64[ns]")
    if None in cells and {type(cell) for cell in filled} == {bool}:
        return pd.Series(cells, dtype="boolean")
    return pd.Series(cells, dtype=None if filled else float)
