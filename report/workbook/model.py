"""A workbook's content, before it is laid out."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from riskbrief.analysis.results import Scalar, Table

Style = Literal["text", "date", "money", "percent", "count", "decimal", "quantity", "statistic"]


class Column(NamedTuple):
    name: str  # in the table of the results
    heading: str
    style: Style = "text"
    words: Mapping[Scalar, str] = {}  # in place of the results' codes


class Grid(NamedTuple):
    table: Table
    columns: Sequence[Column]

    def shown(self) -> list[Column]:
        """Leave out a column that is blank in every row, as one of money is without a position."""
        return [each for each in self.columns if not (cells := self.table[each.name]) or {*cells} - {None, ""}]


class Figure(NamedTuple):
    """One value under a label. It is left out if it is undefined."""

    label: str
    value: Scalar
    style: Style = "text"


class Paragraph(NamedTuple):
    text: str
    tone: Literal["lead", "alert", "note"] = "note"


class Sheet(NamedTuple):
    name: str
    blocks: Sequence[Paragraph | Grid | list[Figure]]  # from top to bottom
