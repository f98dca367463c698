import numpy as np
import pytest

from riskbrief.analysis.book.change import CAUSES, Held, split_change
from riskbrief.analysis.book.risk import stream_of
from riskbrief.analysis.book.trades import after_trades
from tests.support.books import book_of, factor_closes, held, normal_var, opened

CLOSES = factor_closes(4, 400)
OLD = [held("S0", quantity=1000), held("S1", quantity=2000), held("S2", quantity=-500)]


def split(old, new, day=390):
    book = book_of(CLOSES, new, earlier={day: old})
    history, positions, days = opened(book)
    found = split_change(
        history, Held(book.snapshots[0], slice(1, day + 1)), Held(book.today, days), normal_var, "var_99"
    )
    return found, stream_of(history, positions, days).risk(normal_var)["var_99"]


def test_the_parts_add_up_and_so_do_the_positions_behind_each():
    found, var = split(OLD, [OLD[0], held("S1", quantity=1000), held("S3", quantity=3000)])
    parts = found.parts["var_99"]
    assert found.old["var_99"] + sum(parts.values()) == pytest.approx(var)
    assert {cause: found.by_position[cause].sum() for cause in CAUSES} == pytest.approx(parts)
    assert np.sign(found.by_position["trades"]).tolist() == [0, -1, 1, 1]  # a hedge was bought back
    assert found.traded == pytest.approx([0, -1000, 500, 3000] * np.array([each[-1] for each in CLOSES.values()]))


def test_without_trades_none_of_the_change_is_put_down_to_them():
    assert split(OLD, OLD)[0].parts["var_99"]["trades"] == 0
    by_value = split([held("S0", 1e6)], [held("S0", 1e6)])[0].parts["var_99"]
    assert (by_value["trades"], by_value["prices"]) == (0, 0)


def test_on_one_close_all_of_the_change_is_trades():
    found, var = split(OLD, OLD[:1], day=399)
    assert found.parts["var_99"] == pytest.approx({"trades": var - found.old["var_99"], "prices": 0, "volatility": 0})


def test_the_parts_of_a_product_are_its_shapley_values():
    found, var = split([held("S0", quantity=1000)], [held("S0", quantity=3000)])
    price = CLOSES["S0"][399] / CLOSES["S0"][390] - 1
    volatility = var / found.old["var_99"] / 3 / (1 + price) - 1
    trades = 2 * (1 + (price + volatility) / 2 + price * volatility / 3)
    assert found.parts["var_99"]["trades"] == pytest.approx(found.old["var_99"] * trades)


def test_proposed_trades_add_to_the_holdings_at_the_last_close():
    book = book_of(CLOSES, OLD)
    history, before, _ = opened(book)
    after = after_trades(history, book.today, [held("S0", quantity=-1000), held("S2", 1e4)])
    assert after.values == pytest.approx([0, before.values[1], before.values[2] + 1e4])
