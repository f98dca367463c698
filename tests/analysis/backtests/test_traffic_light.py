import numpy as np
import pytest

from riskbrief.analysis.backtests.traffic_light import (
    cumulative_probability,
    oldest_leaves_in,
    rolling_count,
    zone,
    zone_starts,
)


def test_probabilities_and_zones_match_the_basel_table():
    table = [8.11, 28.58, 54.32, 75.81, 89.22, 95.88, 98.63, 99.60, 99.89, 99.97, 99.99]
    assert (100 * cumulative_probability(np.arange(11), 250, 0.01)).round(2).tolist() == table
    assert [zone(count, 250) for count in (0, 4, 5, 9, 10, 250)] == ["green", "green", "amber", "amber", "red", "red"]


def test_probability_matches_the_mathworks_example():
    assert cumulative_probability(57, 1043, 0.05) == pytest.approx(0.77913, abs=5e-6)


@pytest.mark.parametrize("days", [1, 2, 5, 6, 99])
def test_in_a_few_days_no_exception_is_green_and_one_is_not_red(days):
    amber, red = zone_starts(days)
    assert 0 < amber < red
    assert zone(0, days) == "green"
    assert zone(1, days) != "red"


def test_rolling_count_matches_a_plain_sum():
    hits = np.random.default_rng(0).random(400) < 0.05
    assert rolling_count(hits).tolist() == [hits[end - 250 : end].sum() for end in range(250, 401)]


@pytest.mark.parametrize(("days", "on"), [(300, 50), (300, 120), (300, 299), (99, 0), (99, 40), (1, 0)])
def test_the_oldest_exception_leaves_on_the_day_foretold(days, on):
    hits = np.arange(days) == on
    wait = oldest_leaves_in(hits)
    counts = [np.r_[hits, np.zeros(more)][-250:].sum() for more in (wait - 1, wait)]
    assert counts == [1, 0]


def test_nothing_leaves_an_empty_count():
    assert oldest_leaves_in(np.arange(300) == 49) is None
