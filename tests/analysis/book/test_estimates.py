import numpy as np
import pytest

from riskbrief.analysis.book.as_held import held_days, outcome
from riskbrief.analysis.book.risk import stream_of
from tests.support.books import book_of, factor_closes, held, opened


def cut(closes, name, kept):
    return closes | {name: np.where(np.arange(len(closes[name]))[::-1] < kept, closes[name], np.nan)}


def moves_of(closes, positions, name):
    history, _, days = opened(book_of(closes, positions))
    return history.daily_moves(days).prices[:, [each.name for each in history.observed.instruments].index(name)]


@pytest.mark.parametrize("proxy", ["", "S3"])
def test_a_late_listing_gets_about_its_true_volatility_and_correlation(proxy):
    found = []
    for closes in (factor_closes(8, 1500, seed=seed) for seed in range(8)):
        positions = [held(name, 1, proxy=proxy if name == "S7" else "") for name in closes]
        other = moves_of(closes, positions, "S3")[:1200]
        both = (moves_of(each, positions, "S7")[:1200] for each in (closes, cut(closes, "S7", 250)))
        found.append([(moves.std(), np.corrcoef(moves, other)[0, 1]) for moves in both])
    true, estimated = np.mean(found, axis=0)
    assert estimated == pytest.approx(true, rel=0.08)


def test_a_holding_known_only_by_its_proxy_is_not_perfectly_hedged_by_it():
    positions = [held("NEW", 1e6, symbol="", proxy="S0"), held("S0", -1e6)]
    history, book, days = opened(book_of(factor_closes(1), positions))
    pnl, proxy = history.pnl(book, days), history.daily_moves(days).prices[:, 1]
    assert pnl.std() == pytest.approx(0.5e6 * proxy.std(), rel=0.15)
    assert pnl[-1] == 0  # the last day's profit has no random part
    assert history.moves(0, 300).prices[0] == pytest.approx(history.moves(0, 300).prices[1])
    assert history.is_estimated(0, 300).tolist() == [True, False]


def test_a_long_gap_is_estimated_and_does_not_count_as_one_days_move():
    closes = factor_closes(4)
    closes["S0"][300:400], closes["S0"][400:] = np.nan, 3 * closes["S0"][400:]
    moves = moves_of(closes, [held(name, 1) for name in closes], "S0")
    assert np.abs(moves).max() < 0.1
    assert moves[300:399].all()


def test_nothing_that_came_later_changes_a_past_days_history_as_held():
    closes = cut(factor_closes(4), "S3", 150)
    positions = [held(name, quantity=100) for name in closes]
    changed = {
        name: np.append(each[:640], each[640:] * np.exp(np.sin(np.arange(60)) / 9)) for name, each in closes.items()
    }

    def streams(prices, today):
        book = book_of(prices, today, earlier={540: positions[:3], 560: positions, 640: today})
        history, _, days = opened(book)
        return {each.day: each.stream.returns for each in held_days(book, history, days, 300)}

    first, second = streams(closes, positions), streams(changed, positions[1:])
    assert list(first) == [*range(540, 560), *range(570, 699)]  # S3 is too young to judge for ten days
    assert all(np.array_equal(first[day], second[day]) for day in first if day < 640)
    assert not np.array_equal(first[640], second[640])


def test_as_held_uses_each_days_own_holdings():
    closes = factor_closes(2, 400)
    book = book_of(
        closes, [held("S1", quantity=7)], earlier={390: [held("S0", quantity=5)], 395: [held("S1", quantity=-3)]}
    )
    history, _, days = opened(book)
    by_day = {each.day: each for each in held_days(book, history, days, 300)}
    assert outcome(history, by_day[394].positions, 394).sum() == pytest.approx(5 * np.diff(closes["S0"])[394])
    assert outcome(history, by_day[395].positions, 395, 4).sum() == pytest.approx(
        -3 * np.diff(closes["S1"])[395:].sum()
    )
    then = book_of({"S0": closes["S0"][:395]}, [held("S0", quantity=5)])
    assert by_day[394].stream.pnl == pytest.approx(stream_of(*opened(then)).pnl)
