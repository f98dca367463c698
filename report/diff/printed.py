"""Read a report's HTML back as chapters of sentences and tables. Nothing in it is run or copied as markup."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser
from typing import NamedTuple

from riskbrief.report.document.parts import as_text

PAGE_ONE = "summary"
_UNREAD = {"svg", "script", "style", "nav", "annotation"}
_INLINE = {"a", "b", "strong", "em", "i", "code", "span", "sub", "sup", "math", "semantics", "mrow", "mi", "mn", "mo"}
_SENTENCE_END = re.compile(r"(?<=[.!?]) (?=[^a-z])")
_NUMBERING = re.compile(r"^(\w{1,2}\xa0 |(Table|Figure)\xa0\d+ ?)")  # it changes whenever something is put before


class Sentence(NamedTuple):
    label: str  # of its card or statement, or else the heading of its section
    text: str
    is_card: bool = False


class Column(NamedTuple):
    group: str
    heading: str
    align: str


@dataclass
class PrintedTable:
    name: str
    caption: str
    columns: list[Column] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)


@dataclass
class PrintedChapter:
    title: str
    sentences: list[Sentence] = field(default_factory=list)  # with the captions and notes
    tables: list[PrintedTable] = field(default_factory=list)


class _Reader(HTMLParser):
    """Gathers text until a block starts or ends, then files it by the tag that it stood in."""

    def __init__(self) -> None:
        super().__init__()
        self.chapter = PrintedChapter("Page one")
        self.chapters = {PAGE_ONE: self.chapter}
        self.unread: str | None = None  # the tag whose end is awaited
        self.pieces: list[str] = []
        self.tag, self.attributes = "", dict[str, str]()
        self.section = self.label = self.figure = self.caption = ""
        self.groups: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in attrs}
        if self.unread:
            return
        if tag in _UNREAD or attributes.get("class") == "hint":
            self.unread = tag
        elif tag == "span" and attributes.get("class") == "label":
            self.tag = "card"
        elif tag == "span" and self.tag == "card" and self.pieces:
            self.pieces.append("\0")
        elif tag not in _INLINE and self.tag not in ("td", "th"):
            self.flush()
            self.tag, self.attributes = tag, attributes
            self.start(tag)

    def start(self, tag: str) -> None:
        if tag == "figure":
            self.figure = self.attributes.get("id", "")
        elif tag == "table":
            self.chapter.tables.append(PrintedTable(self.figure, self.caption))
            self.groups = []
        elif tag == "tr" and self.chapter.tables:
            self.chapter.tables[-1].rows.append([])

    def handle_endtag(self, tag: str) -> None:
        if self.unread:
            self.unread = None if tag == self.unread else self.unread
        elif tag not in _INLINE and (self.tag not in ("td", "th") or tag in ("td", "th", "tr", "table")):
            self.flush()
            if tag in ("dl", "figure"):
                self.label = self.figure = self.caption = ""

    def handle_data(self, data: str) -> None:
        if not self.unread:
            self.pieces.append(data)

    def flush(self) -> None:
        raw, tag = "".join(self.pieces), self.tag
        text, self.pieces, self.tag = as_text(raw), [], ""
        if tag == "h1":
            title = _NUMBERING.sub("", text)
            self.chapter, self.section = PrintedChapter(title), ""
            if not (name := self.attributes.get("id", title)).startswith("part-"):  # those only group the chapters
                self.chapters[name.removeprefix("sec-")] = self.chapter
        elif tag in ("h2", "h3", "h4"):
            self.section = text
        elif tag == "dt":
            self.label = text
        elif tag == "card":
            label, *lines = map(as_text, raw.split("\0"))
            self.chapter.sentences.append(Sentence(label, " · ".join(lines), is_card=True))
        elif tag in ("th", "td") and self.chapter.tables and self.chapter.tables[-1].rows:
            self.cell(self.chapter.tables[-1], tag, text)
        elif text:
            if tag == "figcaption":
                text = self.caption = _NUMBERING.sub("", text)
            label = self.label or self.section
            self.chapter.sentences += [Sentence(label, each) for each in _SENTENCE_END.split(text)]

    def cell(self, table: PrintedTable, tag: str, text: str) -> None:
        if tag == "td":
            table.rows[-1].append(text)
        elif self.attributes.get("scope") == "colgroup":
            span = self.attributes.get("colspan", "")
            self.groups += [text] * (int(span) if re.fullmatch("[0-9]{1,2}", span) else 1)
        else:
            group, align = self.groups[len(table.columns) :][:1], self.attributes.get("class", "")
            table.columns.append(Column("".join(group), text, align if align in ("l", "r") else "w"))


def read_report(html: str) -> dict[str, PrintedChapter]:
    """Return the chapters by name, in order. Every row of a table has one cell for each column."""
    reader = _Reader()
    reader.feed(html.partition("<main>")[2].partition("</main>")[0])
    reader.close()
    reader.flush()
    for table in (table for chapter in reader.chapters.values() for table in chapter.tables):
        width = max([len(table.columns), *map(len, table.rows)])
        table.columns += [Column("", "", "w")] * (width - len(table.columns))
        table.rows = [row + [""] * (width - len(row)) for row in table.rows if row]
    return reader.chapters
