"""The redline of two reports: each chapter's changed sentences and rows, the material ones apart from the rest."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count, groupby

from msgspec.structs import replace

from riskbrief.analysis.changes.compare import LEFT_OUT
from riskbrief.analysis.layouts import Layout
from riskbrief.report.diff.printed import PAGE_ONE, Column, PrintedChapter, PrintedTable, Sentence
from riskbrief.report.diff.wording import ALIKE, MATERIAL, differs, is_material, likeness, marked, paired, skeleton
from riskbrief.report.document.model import MarkedText, Part, Row, Table
from riskbrief.report.formats import UNDEFINED

# Like the chapters in LEFT_OUT, these statements compare an edition with the one before it. The first is 0.1's.
ABOUT_THE_LAST_REPORT = ("Since last report", "Also changed", "Why risk moved")

Judge = Callable[[str, str], bool]  # whether the change from one text to another is material


@dataclass
class Changes:
    text: MarkedText = field(default_factory=lambda: MarkedText([]))
    tables: list[Table] = field(default_factory=list)

    @property
    def parts(self) -> list[Part]:
        return [*([self.text] if self.text.lines else []), *self.tables]

    @property
    def rows(self) -> int:
        return sum(len(table.rows) for table in self.tables)


@dataclass
class ChapterRedline:
    title: str
    material: Changes = field(default_factory=Changes)
    minor: Changes = field(default_factory=Changes)


@dataclass
class Redline:
    chapters: Sequence[ChapterRedline] = ()
    only_old: Sequence[str] = ()  # titles
    only_new: Sequence[str] = ()
    not_compared: Sequence[str] = ()  # titles of chapters whose stored results today's templates cannot word
    reworded: Sequence[str] = ()  # "old" and "new", where that edition has no HTML


def _sentence_pairs(old: PrintedChapter, new: PrintedChapter) -> Iterator[tuple[str, str, str]]:
    """Yield each sentence's label, old text and new text. One that was added or dropped has "" for the other."""
    before, after = ([x for x in each.sentences if x.label not in ABOUT_THE_LAST_REPORT] for each in (old, new))
    pairs = paired(before, after, lambda x: x, lambda x: (x.label, skeleton(x.text)), lambda x: x.text)
    dropped = {place: was for place, (was, now) in enumerate(pairs) if was and not now}
    for place, (was, now) in enumerate(pairs):
        if now and not was and dropped:
            score, best = max((_closeness(each, now), -at) for at, each in dropped.items())
            if score >= ALIKE:
                pairs[place], pairs[-best] = (dropped.pop(-best), now), (None, None)
    for was, now in pairs:
        if was and now and now.is_card and is_material(was.label, now.label, 0):
            # Without its old label, the old card's loss would read as a profit.
            yield now.label, f"{was.label}: {was.text}", now.text
        elif either := now or was:
            yield either.label, was.text if was else "", now.text if now else ""


def _closeness(old: Sentence, new: Sentence) -> float:
    return likeness(old.text, new.text) - 0.15 * (old.label != new.label)


def _rows(table: PrintedTable, places: Sequence[int | None]) -> list[list[str]]:
    """Return the cells at the given places. A first cell that was left blank as a repeat is filled in."""
    rows, first = [], ""
    for row in table.rows:
        first = row[0] or first
        rows.append(["" if place is None else row[place] if place else first for place in places])
    return rows


def _changed_rows(old: PrintedTable, new: PrintedTable) -> tuple[list[Column], list[Row]]:
    """Columns are matched by their headings, and rows by their leading words, so that a new order is no change."""
    pairs = paired(
        list(enumerate(old.columns)), list(enumerate(new.columns)), lambda x: x[1][:2], lambda x: x[1].heading
    )
    columns = []
    for was, now in pairs:
        if either := now or was:
            only = "" if (was and now) or not (old.columns and new.columns) else " (new)" if now else " (old)"
            columns.append(either[1]._replace(heading=either[1].heading + only))
    before = _rows(old, [was and was[0] for was, _ in pairs])
    after = _rows(new, [now and now[0] for _, now in pairs])
    naming = next((place for place, column in enumerate(columns) if place and column.align != "l"), len(columns))
    rows = paired(before, after, tuple, lambda x: tuple(x[:naming]), lambda x: x[0], lambda x: _unnumbered(x[0]))
    blank = [""] * len(columns)
    return columns, [Row(now or blank, False, old=was or blank) for was, now in rows if _is_change(was, now)]


def _is_change(old: list[str] | None, new: list[str] | None) -> bool:
    """A column that came or went changes no row in which it is undefined."""
    return not (old and new) or any(a != b and {a, b} != {"", UNDEFINED} for a, b in zip(old, new, strict=True))


def _unnumbered(name: str) -> object:
    """ "12 other positions" is still that row as "13 other positions", but a date or a code names another."""
    words = skeleton(name)
    return words if len(words) > 2 and words[0] == "number" else name


def _as_table(printed: PrintedTable, columns: Sequence[Column]) -> Table:
    groups = [(group, len(list(same))) for group, same in groupby(column.group for column in columns)]
    return Table(
        name="",
        label="",
        caption=printed.caption,
        header=[column.heading for column in columns],
        groups=groups if any(group for group, _ in groups) else [],
        align="".join(column.align for column in columns),
        rows=[],
        note="",
    )


def _chapter(old: PrintedChapter, new: PrintedChapter, is_material: Judge, numbers: Iterator[int]) -> ChapterRedline:
    found, absent = ChapterRedline(new.title), PrintedTable("", "")
    captions = {table.caption for table in (*old.tables, *new.tables)}
    for label, was, now in _sentence_pairs(old, new):
        # The caption of a table that came or went stands above its rows, and is not said twice.
        if differs(was, now) and ((was and now) or was + now not in captions):
            changes = found.material if is_material(was, now) else found.minor
            changes.text.lines.append((label, marked(was, now)))
    for before, after in paired(old.tables, new.tables, lambda table: table.name):
        columns, rows = _changed_rows(before or absent, after or absent)
        table = _as_table(after or before or absent, columns)
        material = [any(is_material(*cells) for cells in zip(x.old, x.cells, strict=True)) for x in rows]
        for changes, wanted in ((found.material, True), (found.minor, False)):
            if kept := [row for row, flag in zip(rows, material, strict=True) if flag == wanted]:
                changes.tables.append(replace(table, name=f"changed-{next(numbers)}", rows=kept))
    return found


def _judge(chapter: str, layout: Layout) -> Judge:
    """Test statistics move every day, so in validation only the words count. No decision rests on the research."""
    if chapter in layout.research:
        return lambda *_: False
    least = 0 if chapter == PAGE_ONE else math.inf if chapter in layout.validation else MATERIAL
    return partial(is_material, least=least)


def redline(old: Mapping[str, PrintedChapter], new: Mapping[str, PrintedChapter], layout: Layout) -> Redline:
    """Compare the chapters that both print, in the new report's order."""
    shared, numbers = [name for name in new if name in old and name not in LEFT_OUT], count(1)
    return Redline(
        chapters=[_chapter(old[name], new[name], _judge(name, layout), numbers) for name in shared],
        only_old=[old[name].title for name in old if name not in (*new, *LEFT_OUT)],
        only_new=[new[name].title for name in new if name not in (*old, *LEFT_OUT)],
    )
