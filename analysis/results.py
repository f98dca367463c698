"""The shape of `results.json`. Every chapter has the same shape, so the diff and the schema cover new ones."""

import datetime
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from riskbrief.analysis.inputs import Source
from riskbrief.analysis.settings import Settings

SCHEMA_VERSION = 1

Scalar = bool | int | float | str | None
Reasons = Annotated[dict[str, str], Meta(description="Why each name that holds a null is undefined")]


class Table(Struct, frozen=True):
    """Columns of equal length. Dates are ISO text; returns, rates and skills are fractions."""

    key: Annotated[tuple[str, ...], Meta(description="The columns that identify a row across editions")]
    columns: dict[str, list[Scalar]]
    undefined: Reasons = {}
    export: Annotated[bool, Meta(description="Whether the edition also holds it as tables/NAME.csv")] = True
    csv_only: Annotated[bool, Meta(description="If so, the columns are empty here, and only the CSV has rows")] = False

    def __getitem__(self, name: str) -> list[Any]:
        return self.columns[name]

    @property
    def rows(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in zip(*self.columns.values(), strict=True)]

    def where(self, **wanted: Scalar) -> "Table":
        """The rows that hold the wanted values."""
        cells = zip(*(self.columns[name] for name in wanted), strict=True)
        match = tuple(wanted.values())
        kept = [index for index, row in enumerate(cells) if row == match]
        columns = {name: [column[index] for index in kept] for name, column in self.columns.items()}
        return replace(self, columns=columns)

    def row(self, **wanted: Scalar) -> dict[str, Any]:
        """The one row that holds the wanted values."""
        (found,) = self.where(**wanted).rows
        return found


class Chapter(Struct, frozen=True, kw_only=True):
    """One part of the report."""

    findings: Annotated[dict[str, str], Meta(description="Conclusions as fixed codes, which choose the prose")] = {}
    values: dict[str, Scalar] = {}
    undefined: Reasons = {}
    tables: dict[str, Table] = {}
    missing: Annotated[str | None, Meta(description="Why the chapter could not be computed, if so")] = None


class Results(Struct, frozen=True, kw_only=True):
    """Every number of one edition."""

    schema_version: int
    kind: Annotated[str, Meta(description="The kind of report, which decides its chapters")] = "series"
    series: str
    date: datetime.date
    target_date: datetime.date
    calendar: str
    stale_days: int
    backfilled: bool
    source: Source
    implied_source: Source | None
    panel_source: Source | None
    price_sources: Annotated[tuple[Source, ...], Meta(description="Of a book, whose `source` is its holdings")] = ()
    rate_sources: tuple[Source, ...] = ()
    settings: Settings
    models: Annotated[dict[str, str], Meta(description="Each forecasting model's label, by its name")]
    chapters: dict[str, Chapter]


def as_stored(results: Results) -> Results:
    """The results as `results.json` has them: without the rows that are stored only as CSV."""

    def stored(table: Table) -> Table:
        return replace(table, columns={name: [] for name in table.columns}) if table.csv_only else table

    chapters = {
        name: replace(chapter, tables={key: stored(table) for key, table in chapter.tables.items()})
        for name, chapter in results.chapters.items()
    }
    return replace(results, chapters=chapters)


def all_findings(chapters: dict[str, Chapter]) -> dict[str, str]:
    """Every conclusion, by "chapter.finding"."""
    return {f"{name}.{key}": word for name, chapter in chapters.items() for key, word in chapter.findings.items()}
