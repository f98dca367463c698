"""Stress tests against published losses, and against plain revaluations written out here."""

import csv
from datetime import date, timedelta

import numpy as np
import pytest

from riskbrief.analysis.analyse import context_of
from riskbrief.analysis.errors import InputError
from riskbrief.analysis.inputs import Prices
from riskbrief.analysis.settings import DoubtSettings, ReportSettings, Settings
from riskbrief.analysis.stress import recent
from riskbrief.analysis.stress.past import episode, worst_run
from riskbrief.analysis.stress.portfolio import portfolio_of
from riskbrief.analysis.stress.shocks import shocked
from riskbrief.analysis.stress_settings import Scenario
from tests.support.books import book_of, factor_closes, held
from tests.support.commands import succeed
from tests.support.documents import results_of, text_of
from tests.support.markets import inputs_of, invented_prices, shared, weekdays


def book_inputs(closes, positions, scenarios=(), **fields):
    book = book_of(closes, positions, **fields)
    dates = book.dates[book.dates.index(book.start) :]
    return inputs_of(Prices(dates, (1.0,) * len(dates)), book=book, settings=Settings(stress=tuple(scenarios)))


def portfolio(closes, positions, **fields):
    return portfolio_of(context_of(book_inputs(closes, positions, **fields)))


def series_inputs(prices, position, scenarios=(), *, window=320, **settings):
    before, within = (Prices(prices.dates[part], prices.closes[part]) for part in np.s_[:-window, -window:])
    report = ReportSettings(position=position, currency="USD")
    return inputs_of(within, before_window=before, settings=Settings(report=report, stress=scenarios, **settings))


def test_the_reference_losses_match_to_the_unit(tmp_path):
    (tmp_path / "holdings.csv").write_text("instrument,value\nSPY,6000000\nIEF,4000000\n")
    (tmp_path / "own.toml").write_text(
        '[[stress]]\nname = "Covid"\nfrom = 2020-02-19\nto = 2020-03-23\n'
        '[[stress]]\nname = "Shares down a fifth"\nshocks = { SPY = -0.20 }\n'
    )
    book = ("--holdings", tmp_path / "holdings.csv", "--prices", shared("panels/etf13_multiasset.csv"))
    succeed("build", *book, "--series", "B", "--formats", "json", "--out", tmp_path, "--config", tmp_path / "own.toml")
    with (tmp_path / "B/latest/tables/stress.csv").open() as file:
        pnl = {row["scenario"]: round(float(row["pnl"])) for row in csv.DictReader(file)}
    assert [pnl["Crisis of 2008"], pnl["March 2020"], pnl["Rate rise of 2022"]] == [-2_411_655, -1_768_000, -2_085_165]
    assert [pnl["Covid"], pnl["Shares down a fifth"]] == [-1_768_000, -1_200_000]


def random_book(rng, days=80):
    """Every kind of position, long or short, at home or abroad, in markets with holidays of their own."""
    walks = np.exp(0.03 * rng.standard_normal((8, days)).cumsum(axis=1))
    rates, closes, positions = {"EUR": walks[6], "JPY": walks[7] / 100}, {}, []
    for index in range(6):
        kind = "security" if index == 0 else str(rng.choice(["security", "future", "cash", "yield"]))
        closes[f"I{index}"] = walks[index] * (4 if kind == "yield" else 100)
        closes[f"I{index}"][1:][rng.random(days - 1) < 0.1] = np.nan
        currency = str(rng.choice(["", "EUR", "JPY"]))
        positions.append(held(f"I{index}", rng.normal(0, 1e6), kind=kind, currency=currency, duration=7.0))
    return closes, positions, rates


def plainly(closes, positions, rates, first, last):
    total = 0.0
    for each in positions:
        known = closes[each.instrument]
        old, new = (next(close for close in known[day::-1] if close == close) for day in (first, last))
        rate = rates[each.currency][last] / rates[each.currency][first] if each.currency else 1
        total += each.value * {
            "security": new / old * rate - 1,
            "future": (new / old - 1) * rate,
            "cash": rate - 1,
            "yield": (1 - each.duration * (new - old) / 100) * rate - 1,
        }[each.kind]  # fmt: skip
    return total


@pytest.mark.parametrize("seed", range(25))
def test_a_past_period_is_a_plain_revaluation_and_the_worst_is_the_lowest_of_them(seed):
    rng = np.random.default_rng(seed)
    closes, positions, rates = random_book(rng)
    today, dates = portfolio(closes, positions, rates=rates), weekdays(80)
    first, last = sorted(rng.choice(80, 2, replace=False))
    found = episode(today, dates[first], dates[last])
    assert found.total == pytest.approx(plainly(closes, positions, rates, first, last), abs=1e-4)
    assert found.share_estimated == 0
    for length in (1, 5, 20):
        lowest = min(plainly(closes, positions, rates, day, day + length) for day in range(80 - length))
        assert worst_run(today, length).total == pytest.approx(lowest, abs=1e-4)


def test_what_did_not_exist_moves_through_its_proxy_and_its_share_is_given():
    closes, dates = factor_closes(2, 400), weekdays(400)
    closes["NEW"] = np.where(np.arange(400) < 200, np.nan, closes["S1"] ** 2)
    today = portfolio(closes, [held("S0", 3e6), held("NEW", -1e6, proxy="S1")])
    found, grew = episode(today, dates[10], dates[60]), {name: x[60] / x[10] for name, x in closes.items()}
    assert found.total == pytest.approx(3e6 * (grew["S0"] - 1) - 1e6 * (grew["S1"] ** 2 - 1))
    assert found.share_estimated == 0.25


def test_an_episode_without_data_has_no_result_and_says_why():
    closes, dates = factor_closes(1, 400), weekdays(400)
    rates = {"EUR": np.where(np.arange(400) < 50, np.nan, 1.1)}
    own = [
        Scenario(name="No rate", start=dates[10], end=dates[70]),
        Scenario(name="Not yet", start=dates[-5], end=dates[-1] + timedelta(9)),
    ]
    inputs = book_inputs(closes, [held("S0", 1e6, currency="EUR")], own, rates=rates, start=dates[60])
    results = results_of(inputs, "stress")
    table, text = results.chapters["stress"].tables["stress"], text_of(results)
    assert [table.row(scenario=name)["pnl"] for name in ("No rate", "Not yet", "Crisis of 2008")] == [None] * 3
    assert "April 2025" not in table["scenario"]  # it had not happened
    assert "| Crisis of 2008 | No data | – | – |" in text
    assert f"Crisis of 2008 has no result: the history starts on {dates[0]}." in text
    assert "No rate has no result: there is no exchange rate for EUR." in text


MIXED = [
    held("BOND", 2e6, kind="yield", duration=5.0, group="Bonds"),
    held("S0", 1e6, group="Shares"),
    held("S1", 2e6, group="Shares", currency="EUR"),
    held("S2", -1e6, kind="future"),
]


def mixed():
    closes = factor_closes(5, 800)
    return portfolio(closes | {"BOND": closes["S3"] / 25}, MIXED, rates={"EUR": closes["S4"] / 100})


@pytest.mark.parametrize(
    ("shocks", "pnl"),
    [
        ({"shocks": {"S0": -1, "S2": 0.1}}, -1.1e6),
        ({"groups": {"Shares": -0.1}, "shocks": {"S0": -0.3}}, -0.5e6),
        ({"currencies": {"EUR": -0.1}, "shocks": {"S1": -0.2}}, 2e6 * (0.8 * 0.9 - 1)),
        ({"yields": {"BOND": 1}}, -1e5),
        ({"yields": {"BOND": 2, "Bonds": 1}}, -2e5),
    ],
)
def test_shocks_with_the_rest_still_are_worked_by_hand(shocks, pnl):
    assert shocked(mixed(), Scenario(name="x", **shocks)).total == pytest.approx(pnl)


@pytest.mark.parametrize(
    ("shocks", "message"),
    [
        ({"shocks": {"s0": -0.1}}, "no instrument of this report is named 's0'; did you mean S0?"),
        ({"shocks": {"Shares": -0.1}}, "Shares belongs under groups"),
        ({"shocks": {"BOND": 0.01}}, "BOND belongs under yields"),
        ({"shocks": {"EUR": -0.1}}, "EUR belongs under currencies"),
        ({"groups": {"Bonds": -0.1}}, "the group Bonds holds no price to shock"),
        ({"groups": {"Share": -0.1}}, "did you mean Shares?"),
        ({"currencies": {"USD": -0.1}}, "USD is the reporting currency"),
    ],
)
def test_a_shock_that_would_miss_is_refused(shocks, message):
    with pytest.raises(InputError) as error:
        shocked(mixed(), Scenario(name="x", **shocks))
    assert message in str(error.value)


def test_what_follows_a_shock_moves_as_least_squares_expects():
    closes = factor_closes(3, 600)
    today = portfolio(closes, [held(name, 1e6) for name in closes])
    found = shocked(today, Scenario(name="x", shocks={"S0": -0.2, "S1": -0.1}, others="follow"))
    logs = np.log(np.column_stack([*closes.values()]))
    weeks = logs[5:] - logs[:-5]
    slopes = np.linalg.lstsq(weeks[:, :2], weeks[:, 2], rcond=None)[0]
    assert found.pnl == pytest.approx([-2e5, -1e5, 1e6 * np.expm1(slopes @ np.log([0.8, 0.9]))])


def test_a_perfect_hedge_loses_on_both_legs_when_correlations_fail():
    closes = factor_closes(1, 505)["S0"]
    today = portfolio({"A": closes, "B": closes}, [held("A", 1e6), held("B", -1e6)])
    weeks = np.sort(closes[5:] / closes[:-5] - 1)
    assert recent.correlations_fail(today).pnl == pytest.approx([1e6 * weeks[5], -1e6 * weeks[-6]])
    assert recent.usual_bad_move(today) == pytest.approx(0, abs=1e-6)


def test_the_reverse_test_loses_its_sum_by_the_nearest_move():
    closes, values = factor_closes(3, 600), np.array([2e6, 1e6, -1e6])
    today = portfolio(closes, [held(name, value) for name, value in zip(closes, values, strict=True)])
    found, size = recent.reverse(today, 150_000)
    assert found.total == pytest.approx(-150_000)
    logs = np.log(np.column_stack([*closes.values()]))
    weeks, move = logs[5:] - logs[:-5], np.log1p(found.moves.prices)
    precision = np.linalg.inv(weeks.T @ weeks / len(weeks))
    assert size == pytest.approx(np.sqrt(move @ precision @ move))
    others = move + 0.02 * np.random.default_rng(0).standard_normal((5000, 3))
    others = others[np.expm1(others) @ values <= -150_000]
    assert np.sqrt(np.einsum("ij,jk,ik->i", others, precision, others)).min() > 0.995 * size


def test_a_loss_beyond_all_that_is_held_is_not_reached():
    inputs = series_inputs(invented_prices(400), 1e6, (Scenario(name="Ruin", loss=2e6),))
    assert "No move along the position’s usual risk loses USD 2,000,000" in text_of(results_of(inputs, "stress"))


@pytest.mark.parametrize("position", [1e6, -1e6])
def test_a_series_is_stressed_on_its_history_before_the_window_too(position):
    prices = invented_prices(4500)
    closes = dict(zip(prices.dates, prices.closes, strict=True))
    inputs = series_inputs(prices, position, (Scenario(name="Own", shocks={"TEST": -0.2}),))
    table = context_of(inputs).chapter("stress").tables["stress"]
    crisis = closes[date(2009, 3, 9)] / closes[date(2008, 9, 12)] - 1
    days = position * (np.diff(prices.closes) / prices.closes[:-1])
    assert table.row(scenario="Crisis of 2008")["pnl"] == pytest.approx(position * crisis)
    assert table.row(scenario="Worst day")["pnl"] == pytest.approx(days.min())
    assert table.row(scenario="Own")["of_nav"] == pytest.approx(-0.2 * np.sign(position))


@pytest.mark.parametrize("step", [5, 21])
def test_weekly_or_monthly_closes_before_the_window_are_no_days(step):
    dates = weekdays(1500)
    dates = dates[:1100:step] + dates[1100:]
    moves = np.where(np.diff(dates) > timedelta(4), 0.9, 0.99)
    inputs = series_inputs(Prices(dates, tuple(np.append(1, moves).cumprod() * 1e12)), 1e6)
    assert worst_run(portfolio_of(context_of(inputs)), 1).total == pytest.approx(-1e4)


def test_a_result_that_rests_on_an_old_split_says_so_until_it_is_settled():
    prices = invented_prices(900)
    split = Prices(prices.dates, tuple(close * (2 if day < 200 else 1) for day, close in enumerate(prices.closes)))
    assert "that looks wrong" in text_of(results_of(series_inputs(split, 1e6), "stress"))
    settled = series_inputs(split, 1e6, doubts=DoubtSettings(real=(prices.dates[200],)))
    assert "looks" not in text_of(results_of(settled, "stress"))


def test_a_series_without_a_position_prints_no_stress_tests():
    assert text_of(results_of(inputs_of(invented_prices(320)), "stress")) == ""
