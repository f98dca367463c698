"""Compare every table, cell by cell. Rows are matched by their keys, and nothing here knows any one chapter."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct

from riskbrief.analysis.results import Chapter, Scalar, Table

SMALL = 0.001  # a decimal number that moves by no more than this share of its size is folded away
VALUES = "(values)"  # a chapter's single values are compared as a table of one row
MOST_LARGEST = 3

Key = tuple[Scalar, ...]
_NO_TABLE = Table((), {})


class Cell(Struct, frozen=True, gc=False):
    row: Key
    column: str
    old: Scalar
    new: Scalar


class TableChange(Struct, frozen=True, kw_only=True):
    chapter: str
    table: str
    only_in: str | None  # "old" or "new", for a table that the other edition lacks
    key: tuple[str, ...]
    rows_added: list[Key]
    rows_dropped: list[Key]
    columns_added: list[str]
    columns_dropped: list[str]
    folded: int  # changes too small to matter
    cells: list[Cell]  # all the others
    largest: list[Cell]  # the largest change in each of the columns that moved most

    def __bool__(self) -> bool:
        return bool(self.matters or self.folded)

    @property
    def matters(self) -> bool:
        shape = (self.only_in, self.rows_added, self.rows_dropped, self.columns_added, self.columns_dropped)
        return bool(self.cells) or any(shape)


def is_small(old: Any, new: Any) -> bool:
    """Counts, words and undefined values never are."""
    return type(old) is type(new) is float and abs(new - old) <= SMALL * max(abs(old), abs(new))


def _rows(table: Table) -> dict[Key, int]:
    """Each row's place, by its key. Rows that share a key are told apart by their order."""
    length = len(next(iter(table.columns.values()), []))
    keys = list(zip(*(table[name] for name in table.key), strict=True)) or [()] * length
    rows = dict(zip(keys, range(length), strict=True))
    if len(rows) == length:
        return rows
    seen: Counter[Key] = Counter()
    rows = {}
    for place, key in enumerate(keys):
        seen[key] += 1
        rows[key if seen[key] == 1 else (*key, seen[key])] = place
    return rows


def _distance(cell: Cell) -> float:
    if isinstance(cell.old, int | float) and isinstance(cell.new, int | float):
        return abs(cell.new - cell.old)
    return 0.0


def _largest(cells: Sequence[Cell], column: Sequence[Scalar]) -> tuple[float, Cell]:
    """A column's largest change, with its size against the column's largest number. A changed word counts as 1."""
    cell = max(cells, key=_distance)
    numbers = (abs(each) for each in (*column, cell.old) if isinstance(each, int | float))
    size = _distance(cell) / max(numbers) if _distance(cell) else float(None not in (cell.old, cell.new))
    return size, cell


def table_change(chapter: str, name: str, old: Table | None, new: Table | None) -> TableChange:
    before, after = old or _NO_TABLE, new or _NO_TABLE
    old_rows, new_rows = _rows(before), _rows(after)
    shared = [key for key in new_rows if key in old_rows] if before.key == after.key else []
    old_places, new_places = [old_rows[key] for key in shared], [new_rows[key] for key in shared]
    cells, largest, folded = [], [], 0
    for column in (each for each in after.columns if each in before.columns):
        was, now = map(before[column].__getitem__, old_places), map(after[column].__getitem__, new_places)
        unequal = [Cell(key, column, a, b) for key, a, b in zip(shared, was, now, strict=True) if a != b]
        changed = [cell for cell in unequal if not is_small(cell.old, cell.new)]
        folded += len(unequal) - len(changed)
        cells += changed
        largest += [_largest(changed, after[column])] if changed else []
    matched = set(shared)
    return TableChange(
        chapter=chapter,
        table=name,
        only_in="new" if old is None else "old" if new is None else None,
        key=(new or before).key,
        rows_added=[key for key in new_rows if key not in matched],
        rows_dropped=[key for key in old_rows if key not in matched],
        columns_added=[each for each in after.columns if each not in before.columns],
        columns_dropped=[each for each in before.columns if each not in after.columns],
        folded=folded,
        cells=cells,
        largest=[cell for _, cell in sorted(largest, key=lambda pair: -pair[0])[:MOST_LARGEST]],
    )


def _tables(chapter: Chapter | None) -> dict[str, Table]:
    if chapter is None:
        return {}
    values = chapter.values | {"missing": chapter.missing}
    return {VALUES: Table((), {name: [value] for name, value in values.items()})} | chapter.tables


def table_changes(old: Mapping[str, Chapter], new: Mapping[str, Chapter]) -> Iterator[TableChange]:
    """One for every table of either edition, changed or not."""
    for chapter in {**new, **old}:
        before, after = _tables(old.get(chapter)), _tables(new.get(chapter))
        for name in after | before:
            yield table_change(chapter, name, before.get(name), after.get(name))
