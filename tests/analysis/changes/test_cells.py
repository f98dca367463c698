import pytest

from riskbrief.analysis.changes.cells import VALUES, Cell, is_small, table_change, table_changes
from riskbrief.analysis.results import Chapter, Table


def compared(old, new, key=("id",)):
    return table_change("invented", "things", Table(key, old), Table(key, new))


@pytest.mark.parametrize(
    ("old", "new", "small"),
    [
        (1.0, 1.0009, True),
        (1.0, 1.0011, False),
        (-2e-9, -2.001e-9, True),
        (0.0, 1e-12, False),
        (10_000, 10_001, False),
        (None, 0.0, False),
        ("a", "b", False),
    ],
)
def test_only_decimal_numbers_within_a_thousandth_are_small(old, new, small):
    assert is_small(old, new) == is_small(new, old) == small


def test_rows_are_matched_by_key_and_not_by_place():
    change = compared({"id": ["a", "b", "c"], "x": [1.0, 2.0, 3.0]}, {"id": ["d", "c", "b"], "x": [4.0, 3.5, 2.001]})
    assert (change.rows_added, change.rows_dropped) == ([("d",)], [("a",)])
    assert (change.cells, change.folded) == ([Cell(("c",), "x", 3.0, 3.5)], 1)


def test_a_table_with_only_folded_changes_differs_but_does_not_matter():
    change = compared({"id": [1], "x": [1.0]}, {"id": [1], "x": [1.0001]})
    assert change
    assert not change.matters
    assert not compared({"id": [1, 2], "x": [1.0, None]}, {"id": [2, 1], "x": [None, 1.0]})


def test_columns_on_one_side_only():
    change = compared({"id": [1], "gone": [1]}, {"id": [1], "fresh": [1]})
    assert (change.columns_added, change.columns_dropped, change.cells) == (["fresh"], ["gone"], [])
    assert change.matters


def test_rows_that_share_a_key_are_all_compared():
    assert compared({"id": [1, 1], "x": [5, 6]}, {"id": [1, 1], "x": [7, 6]}).cells == [Cell((1,), "x", 5, 7)]


def test_tables_with_other_keys_share_no_rows():
    columns = {"a": [1], "b": [1]}
    change = table_change("invented", "things", Table(("a",), columns), Table(("b",), columns))
    assert (change.rows_added, change.rows_dropped) == ([(1,)], [(1,)])


def test_the_largest_changes_are_judged_against_their_column():
    old = {"id": [1, 2], "near_zero": [1e-9, 5.0], "big": [1e3, 1e3], "word": ["a", "a"], "filled": [None, 1.0]}
    new = {"id": [1, 2], "near_zero": [-1e-9, 5.0], "big": [1010.0, 1100.0], "word": ["a", "b"], "filled": [1.0, 1.0]}
    assert [(cell.row, cell.column) for cell in compared(old, new).largest] == [
        ((2,), "word"),
        ((2,), "big"),
        ((1,), "near_zero"),
    ]


def test_chapters_tables_and_values_on_one_side_only():
    things, empty = Table(("id",), {"id": [1]}), Table(("id",), {"id": []})
    old = {"gone": Chapter(), "kept": Chapter(values={"x": 1, "y": 1}, tables={"lost": things, "same": things})}
    new = {"kept": Chapter(values={"x": 2}, tables={"same": things, "won": empty}, missing="why"), "fresh": Chapter()}
    found = {(each.chapter, each.table): each for each in table_changes(old, new) if each}
    assert {name: each.only_in for name, each in found.items()} == {
        ("kept", VALUES): None,
        ("kept", "won"): "new",
        ("kept", "lost"): "old",
        ("fresh", VALUES): "new",
        ("gone", VALUES): "old",
    }
    assert found["kept", VALUES].cells == [Cell((), "x", 1, 2), Cell((), "missing", None, "why")]
    assert found["kept", VALUES].columns_dropped == ["y"]
    assert found["kept", "lost"].rows_dropped == [(1,)]
