"""The functions with which a template places charts, tables and boxes, and refers to them."""

import html
import re
from collections.abc import Callable, Sequence
from typing import Any

from markupsafe import Markup

from riskbrief.report.document.model import Card, Cards, Chart, Facts, Lead, Notice, Part, Prose, Row, Table
from riskbrief.report.errors import RunError

# Until `resolve`, a filled template holds a reference as a name between NULs, and a part as a number between these.
_PART = "\1"
_REFERENCE = re.compile("\0([^\0]*)\0")


def as_text(value: object) -> str:
    """Return a value as one line of plain text. A captured block of a template has been escaped, so that is undone."""
    text = html.unescape(str(value)) if isinstance(value, Markup) else str(value)
    return re.sub(r"[\x00-\x20\x7f-\x9f\u2028\u2029]+", " ", text).strip(" ")


class Parts:
    def __init__(self) -> None:
        self.parts: list[Part] = []
        self.labels: dict[str, str] = {}

    def functions(self) -> dict[str, Callable[..., Any]]:
        calls: list[Callable[..., Any]] = [
            self.chart,
            self.table,
            self.lead,
            self.notice,
            self.facts,
            self.cards,
            self.ref,
        ]
        return {call.__name__: call for call in calls}

    def place(self, part: Part) -> Markup:
        """Put a finished part into the text."""
        self.parts.append(part)
        return Markup(f"\n\n{_PART}{len(self.parts) - 1}{_PART}\n\n")

    def _label(self, word: str, name: str) -> str:
        if name in self.labels:
            raise RunError(f"two charts or tables are named {name}")
        self.labels[name] = f"{word}\N{NO-BREAK SPACE}{1 + sum(each.startswith(word) for each in self.labels.values())}"
        return self.labels[name]

    def chart(
        self, name: str, caption: str, *, alt: str, note: str = "", numbered: bool = True, narrow: str = ""
    ) -> Markup:
        label = self._label("Figure", name) if numbered else ""
        return self.place(Chart(name, label, as_text(caption), as_text(alt), as_text(note), narrow))

    def table(
        self,
        name: str,
        caption: str,
        header: Sequence[str],
        *,
        caller: Callable[[Callable[..., str]], str],
        align: str = "",
        groups: Sequence[tuple[str, int]] = (),
        note: str = "",
        numbered: bool = True,
        sortable: bool = False,
    ) -> Markup:
        rows: list[Row] = []

        def row(*cells: object, strong: bool = False, foot: bool = False) -> str:
            if len(cells) != len(header):
                raise RunError(f"a row of the table {name} has {len(cells)} cells under {len(header)} headings")
            rows.append(Row([as_text(cell) for cell in cells], bool(strong), bool(foot)))
            return ""

        caller(row)
        return self.place(
            Table(
                name=name,
                label=self._label("Table", name) if numbered else "",
                caption=as_text(caption),
                header=[as_text(text) for text in header],
                groups=[(as_text(text), span) for text, span in groups],
                align=(align or "l").ljust(len(header), "r"),
                rows=rows,
                note=as_text(note),
                sortable=bool(sortable),
            )
        )

    def lead(self, text: str) -> Markup:
        return self.place(Lead(as_text(text)))

    def notice(self, *lines: str) -> Markup:
        return self.place(Notice([as_text(line) for line in lines]))

    def facts(self, facts: Sequence[Sequence[str]]) -> Markup:
        return self.place(Facts([(as_text(label), as_text(text)) for label, text in facts]))

    def cards(self, cards: Sequence[Sequence[str]]) -> Markup:
        """Each card is a label, a value, a sum of money or "", and any lines to go under them."""
        texts = [[as_text(text) for text in card] for card in cards]
        return self.place(
            Cards([Card(label, value, amount, [*filter(None, lines)]) for label, value, amount, *lines in texts])
        )

    def ref(self, name: str) -> Markup:
        """Refer to a chart or table. It may come later, so `resolve` makes the link."""
        return Markup(f"\0{name}\0")

    def in_order(self, filled: str) -> list[Part]:
        """Return a filled template as its parts and the paragraphs between them, for showing outside the report."""
        ordered: list[Part] = []
        for position, piece in enumerate(_REFERENCE.sub("the report", filled).split(_PART)):
            if position % 2:
                ordered.append(self.parts[int(piece)])
            else:
                ordered += [Prose(as_text(html.unescape(text))) for text in piece.split("\n\n") if text.strip()]
        return ordered

    def resolve(self, filled: str, *, whole: bool = True) -> str:
        """Return a filled template as Markdown for Quarto. Unless it is `whole`, a reference may lead nowhere."""

        def link(match: re.Match[str]) -> str:
            if match[1] not in self.labels and not whole:
                return "another chapter"
            if match[1] not in self.labels:
                raise RunError(f"a template refers to {match[1]}, which is no chart or table of this report")
            return f"[{self.labels[match[1]]}](#{match[1]})"

        pieces = _REFERENCE.sub(link, filled).split(_PART)
        pieces[1::2] = [f"```{{=typst}}\n#part({n})\n```\n\n```{{=html}}\n<!--part:{n}-->\n```" for n in pieces[1::2]]
        return "".join(pieces)
