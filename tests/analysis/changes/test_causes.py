import dataclasses
from datetime import date

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from riskbrief.analysis.changes.causes import moves
from riskbrief.analysis.inputs import Prices
from riskbrief.analysis.market import market_of
from riskbrief.analysis.settings import ReportSettings, Settings, StudySettings
from riskbrief.analysis.tomorrow import one_day_numbers
from tests.support.changes import FITTER, cut, printed, with_close, without
from tests.support.markets import invented_market

PRICES, IMPLIED = invented_market(1300)  # ends on 28 June 2024
JUNE = PRICES.dates.index(date(2024, 6, 3))


def split(old, new, **options):
    found = moves(old, new, FITTER, forecaster=one_day_numbers, **options)
    for name, move in found.items():
        assert (move.old, move.new) == (old.headline[name], new.headline[name])
        assert sum(move.causes.values()) == pytest.approx(move.new - move.old, abs=1e-13)
    return found


def causes_of(old, new, **options):
    """Those that are not exactly zero for some number."""
    return {cause for move in split(old, new, **options).values() for cause, part in move.causes.items() if part}


def window(start=None, stop=None, *, implied=False):
    return printed(cut(PRICES, start, stop), cut(IMPLIED, start, stop) if implied else None)


ONE_CAUSE = {
    "a new close": (lambda: (window(stop=-1), window()), "new_closes"),
    "a window that slides": (lambda: (window(stop=-1), window(start=1)), "new_closes"),
    "a revised last close": (lambda: (window(), printed(with_close(PRICES, -1, 0.99))), "revised_closes"),
    "a revision in the fit window": (
        lambda: (window(implied=True), printed(with_close(PRICES, -300, 0.97), IMPLIED)),
        "revised_closes",
    ),
    "the day of the fit withdrawn": (lambda: (window(), printed(without(PRICES, JUNE))), "revised_closes"),
    "a close filled in": (lambda: (printed(without(PRICES, -3)), window()), "revised_closes"),
    "a later start": (lambda: (window(implied=True), window(start=700, implied=True)), "window"),
    "an earlier start": (lambda: (window(start=700, implied=True), window(implied=True)), "window"),
    "an implied value that arrives late": (
        lambda: (printed(PRICES, cut(IMPLIED, stop=-2)), window(implied=True)),
        "implied_volatility",
    ),
    "a revised implied value": (
        lambda: (window(implied=True), printed(PRICES, with_close(IMPLIED, -2, 1.2))),
        "implied_volatility",
    ),
    "implied volatility switched on": (lambda: (window(), window(implied=True)), "implied_volatility"),
    "implied volatility switched off": (lambda: (window(implied=True), window()), "implied_volatility"),
    "a new close, with implied values late on both days": (
        lambda: (printed(cut(PRICES, stop=-1), cut(IMPLIED, stop=-3)), printed(PRICES, cut(IMPLIED, stop=-2))),
        "new_closes",
    ),
    "a new close, at the same implied level": (
        lambda: (
            window(stop=-1, implied=True),
            printed(PRICES, Prices(IMPLIED.dates[:-1], (*IMPLIED.closes[:-2], IMPLIED.closes[-3]))),
        ),
        "new_closes",
    ),
    "a threshold": (
        lambda: (window(), printed(PRICES, settings=Settings(study=StudySettings(loss_threshold=-0.02)))),
        "settings",
    ),
}


@pytest.mark.parametrize(("editions", "cause"), ONE_CAUSE.values(), ids=ONE_CAUSE)
def test_one_known_cause_takes_the_whole_change_and_the_others_exactly_none(editions, cause):
    assert causes_of(*editions()) == {cause}


def test_changes_that_touch_no_number_move_nothing():
    other = printed(with_close(cut(PRICES, 5), 20, 0.9), settings=Settings(report=ReportSettings(title="B")), code="b")
    assert causes_of(window(), other) == set()


def test_the_refit_is_half_the_gap_between_the_old_fit_and_the_new_on_the_same_day():
    new = window(stop=JUNE + 1)
    market = market_of(new.prices)
    may = int(np.searchsorted(market.dates, np.datetime64("2024-05-01")))
    held = one_day_numbers(market, JUNE - 1, may, Settings(), FITTER)["var_99"]
    move = split(window(stop=JUNE), new)["var_99"]
    # The refit needs the new close, so the two share its effect.
    assert move.causes["refit"] == pytest.approx((move.new - held) / 2, abs=1e-11)
    assert move.causes["refit"] != 0


def test_a_new_close_and_a_new_implied_value_each_get_the_mean_of_both_orders():
    old, new = window(stop=-1, implied=True), window(implied=True)
    before, after = market_of(old.prices, old.implied), market_of(new.prices, new.implied)
    fit_at = JUNE - 1

    def var(market, last_implied):
        market = dataclasses.replace(market, implied=np.append(market.implied[:-1], last_implied))
        return one_day_numbers(market, len(market.dates) - 1, fit_at, Settings(), FITTER)["var_99"]

    close_first, implied_first = var(after, before.implied[-1]), var(before, after.implied[-1])
    move = split(old, new)["var_99"]
    assert move.causes["new_closes"] == pytest.approx(
        (close_first - move.old + move.new - implied_first) / 2, abs=1e-10
    )


def test_a_short_history_feels_the_close_that_left():
    assert causes_of(window(-401, -1), window(-400)) == {"new_closes", "window"}


def test_the_shortest_history_can_lose_a_close():
    assert "revised_closes" in causes_of(window(-302, -1), printed(without(cut(PRICES, -302), -5)))


def test_a_rescaled_history_makes_no_jump_where_the_windows_meet():
    doubled = Prices(PRICES.dates, tuple(2 * close for close in PRICES.closes))
    old = window(-500, -50)
    assert split(old, printed(cut(doubled, -450))) == split(old, window(-450))


def test_windows_that_share_no_day_are_joined_without_a_return_across_the_gap():
    old, later = window(stop=400), cut(PRICES, 800)
    far_higher = Prices(later.dates, tuple(64 * close for close in later.closes))
    assert causes_of(old, printed(later)) == {"new_closes", "window"}
    assert split(old, printed(far_higher)) == split(old, printed(later))


def test_going_back_in_time_negates_every_part():
    old, new = window(stop=JUNE, implied=True), window(start=20, implied=True)
    forwards, backwards = split(old, new)["var_99"].causes, split(new, old)["var_99"].causes
    assert backwards == {cause: -part for cause, part in forwards.items()}


def test_another_series_is_one_cause():
    other, _ = invented_market(500, seed=2, last=date(2024, 5, 1))
    assert causes_of(window(), printed(other), same_asset=False) == {"series"}


@pytest.mark.parametrize(("code", "cause"), [("b", "code"), ("a", "unexplained")])
@pytest.mark.parametrize("side", [0, 1])
def test_a_number_that_cannot_be_recomputed_goes_to_the_code_only_if_that_changed(code, cause, side):
    editions = [window(), window()]
    editions[side] = replace(editions[side], code=code, headline=editions[side].headline | {"var_99": 0.5})
    assert causes_of(*editions) == {cause}


def test_a_number_that_one_edition_lacks_is_left_out():
    old = replace(window(), headline={"var_99": window().headline["var_99"], "p_loss": None})
    assert list(split(old, window())) == ["var_99"]


@st.composite
def editions(draw):
    start = draw(st.integers(0, 990))
    stop = draw(st.integers(start + 302, min(start + 1040, 1300)))
    prices = draw(st.sampled_from([PRICES, with_close(PRICES, stop - 9, 0.95), without(PRICES, stop - 2)]))
    implied = draw(st.sampled_from([None, cut(IMPLIED, start, stop), cut(IMPLIED, stop - 70, stop - 1)]))
    return printed(cut(prices, start, stop), implied)


@settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(editions(), editions())
def test_any_two_windows_are_fully_explained(old, new):
    assert not causes_of(old, new) & {"code", "unexplained", "settings"}
