"""A document ready for Quarto: Markdown prose, and the parts that stand in it.

Tables and charts are data, laid out by `layout.typ` and `parts.html.j2`. Their text therefore never meets a parser,
and Quarto, which takes as long again over Markdown tables, sees only the prose.
"""

import datetime
from typing import Literal

from msgspec import Struct

from riskbrief.analysis.settings import ReportSettings


class Part(Struct, tag_field="kind", tag=str.lower, kw_only=True):
    @property
    def kind(self) -> str:
        return type(self).__name__.lower()


class Chart(Part):
    name: str
    label: str  # "Figure 3", or empty when it is not numbered
    caption: str
    alt: str
    note: str
    narrow: str  # another chart that takes its place on a phone, if any


class Row(Struct):
    cells: list[str]
    strong: bool
    foot: bool = False  # such as a total: it stays at the end when the table is sorted
    old: list[str] = []  # in a redline: the cells as they were


class Table(Part):
    name: str
    label: str
    caption: str
    header: list[str]
    groups: list[tuple[str, int]]  # a second header above the first: text and columns spanned
    align: str  # per column: l or r, or w for left-aligned text that wraps
    rows: list[Row]
    note: str
    sortable: bool = False  # in the HTML


class Lead(Part):
    """A finding, set larger than the text."""

    text: str


class Notice(Part):
    """Things that need attention."""

    lines: list[str]


class Facts(Part):
    """Short statements, each under a label."""

    facts: list[tuple[str, str]]


class Card(Struct):
    label: str
    value: str
    amount: str  # the value in money, if any
    lines: list[str]


class Cards(Part):
    cards: list[Card]


class Prose(Part):
    """A paragraph that a user's own template has written between the parts of page one."""

    text: str


class Span(Struct):
    mark: Literal["same", "old", "new"]
    text: str


class MarkedText(Part):
    """Sentences of a redline, each with the label that it stands under."""

    lines: list[tuple[str, list[Span]]]


class Folded(Part):
    """Parts that the HTML shows on request. The PDF gives their title and summary alone."""

    title: str
    summary: str
    parts: list[Part]


# Editions store page one as these, and every later release must read them: a new field needs a default.
StoredPart = Chart | Table | Lead | Notice | Facts | Cards | Prose


class Masthead(Struct, kw_only=True):
    """What every page says about the document."""

    title: str
    subject: str  # the series
    dateline: str
    date: datetime.date
    stamp: str = ""  # such as DEMO: printed on every page
    style: ReportSettings


class Document(Struct, kw_only=True):
    masthead: Masthead
    markdown: str
    parts: list[Part]
    logo: tuple[str, bytes] | None = None  # file suffix and content
    page_one: list[Part] = []  # its parts and prose, in the order of reading
