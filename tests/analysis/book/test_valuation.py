import numpy as np
import pytest

from riskbrief.analysis.book.packing import Closes, pack, unpack
from riskbrief.analysis.book.risk import stream_of
from riskbrief.analysis.book.valuation import revalue
from tests.support.books import book_of, factor_closes, held, normal_var, opened

NAN = np.nan


@pytest.mark.parametrize("decimals", [0, 2, 4, 6, 15])
def test_packed_closes_come_back_to_the_last_bit(decimals):
    rng = np.random.default_rng(decimals)
    closes = Closes(
        rng.integers(1, 5, 300).cumsum().astype("datetime64[D]") - 200, rng.normal(5, 50, 300).round(decimals)
    )
    again = unpack(pack(closes))
    assert np.array_equal(again.dates, closes.dates)
    assert np.array_equal(again.values, closes.values)


def test_each_kind_is_valued_and_revalued_as_worked_by_hand():
    positions = [
        held("BOND", 1000, kind="yield", duration=8, currency="EUR"),
        held("EUROS", quantity=500, kind="cash", currency="EUR"),
        held("FUTURE", quantity=-2, multiplier=50, kind="future", currency="EUR"),
        held("SHARE", quantity=10, currency="EUR"),
    ]
    closes = {"BOND": [-0.25, 0.25], "FUTURE": [100, 110], "SHARE": [50, 40]}
    history, book, days = opened(book_of(closes, positions, rates={"EUR": [1.0, 1.2]}))
    assert book.values == pytest.approx([1000, 600, -13200, 480])
    pnl = [1000 * (0.96 * 1.2 - 1), 600 * 0.2, -13200 * 0.1 * 1.2, 480 * (0.8 * 1.2 - 1)]
    assert revalue(book, history.moves(0, 1)) == pytest.approx(pnl)
    assert history.pnl(book, days) == pytest.approx([sum(pnl)])


def test_a_shut_market_keeps_its_close_and_its_move_counts_when_it_reopens():
    book = book_of({"A": [100, NAN, 110, 110], "B": [10, 11, 11, NAN]}, [held("A", 100), held("B", 1000)])
    history, positions, days = opened(book)
    assert history.pnl(positions, days) == pytest.approx([100, 10, 0])


def test_a_dated_value_moves_with_its_price():
    book = book_of({"A": [100, 110, 121]}, [held("A", 1)], earlier={0: [held("A", 1000)]})
    assert opened(book)[0].positions(book.snapshots[0], 2).values == pytest.approx([1210])


@pytest.mark.parametrize("side", [1, -1])
def test_one_position_has_the_log_returns_and_the_money_of_its_own_series(side):
    closes = factor_closes(1)
    stream = stream_of(*opened(book_of(closes, [held("S0", side * 1e6), held("Cash", 5e6, kind="cash")])))
    assert stream.returns == pytest.approx(side * np.diff(np.log(closes["S0"])), abs=1e-12)
    assert stream.scale.money(0.1) == pytest.approx(1e6 * (1 - np.exp(-0.1) if side > 0 else np.exp(0.1) - 1))


@pytest.mark.parametrize("hedge", [-0.3, -1, -2])
def test_returns_turn_back_into_the_same_money(hedge):
    stream = stream_of(*opened(book_of(factor_closes(2), [held("S0", 1e6), held("S1", hedge * 1e6)])))
    assert -stream.scale.money(-stream.returns) == pytest.approx(stream.pnl, abs=1e-5)


@pytest.mark.parametrize("positions", [[held("S0", 0)], [held("S0", 1e6 / 3), held("TWIN", -1e6 / 3, symbol="S0")]])
def test_equal_and_opposite_positions_have_no_risk(positions):
    assert stream_of(*opened(book_of(factor_closes(1), positions))).risk(lambda *_: {"var_99": 1e-6}) == {"var_99": 0}


def test_doubling_every_position_doubles_the_risk():
    closes = factor_closes(3)
    one, two = (
        stream_of(*opened(book_of(closes, [held("S0", 3 * size), held("S2", -size)]))).risk(normal_var)["var_99"]
        for size in (1e6, 2e6)
    )
    assert two == 2 * one
