from itertools import product

import numpy as np
import pytest
from scipy import stats

from riskbrief.analysis.backtests.coverage import Coverage, independence_statistic, kupiec_statistic, transitions


def hits_on(days, on):
    return np.isin(np.arange(days), on)


@pytest.mark.parametrize(
    ("count", "days", "level", "expected"),
    [(57, 1043, 0.05, 0.46147), (0, 250, 0.01, 5.02517), (253, 4523, 0.05, 3.23677)],
)
def test_kupiec_matches_the_reference_values(count, days, level, expected):
    assert kupiec_statistic(count, days, level) == pytest.approx(expected, abs=5e-6)


def test_all_three_tests_match_the_mathworks_example():
    singles = 10 + 15 * np.arange(53)
    hits, coverage = hits_on(1043, [*singles, *(singles[:4] + 1)]), Coverage(1043, 0.05)
    assert transitions(hits).tolist() == [932, 53, 53, 4]
    assert coverage.kupiec(hits).chi_square_p == pytest.approx(0.49694, abs=5e-6)
    assert coverage.independence(hits).statistic == pytest.approx(0.25866, abs=5e-6)
    assert coverage.conditional_coverage(hits).statistic == pytest.approx(0.72013, abs=5e-6)


def test_independence_is_scipys_g_test():
    expected = stats.chi2_contingency([[900, 40], [41, 9]], correction=False, lambda_="log-likelihood").statistic
    assert independence_statistic(900, 40, 41, 9) == pytest.approx(expected)


def test_p_values_match_a_count_of_every_possible_sequence():
    days, level = 9, 0.2
    coverage = Coverage(days, level)
    sequences = np.array(list(product([False, True], repeat=days)))
    counts = sequences.sum(axis=1)
    chance = level**counts * (1 - level) ** (days - counts)
    for test in (coverage.kupiec, coverage.conditional_coverage, coverage.independence):
        verdicts = [test(hits) for hits in sequences]
        statistics = np.array([verdict.statistic for verdict in verdicts])
        for verdict, count in zip(verdicts, counts, strict=True):
            weights = chance * (counts == count) if test == coverage.independence else chance
            assert verdict.p_value == pytest.approx(np.average(statistics >= verdict.statistic - 1e-9, weights=weights))


@pytest.mark.parametrize(("days", "level", "count"), [(250, 0.01, 0), (1500, 0.025, 55), (25_000, 0.05, 1330)])
def test_leaving_out_rare_sequences_does_not_move_kupiecs_p_value(days, level, count):
    every = np.arange(days + 1)
    as_extreme = kupiec_statistic(every, days, level) >= kupiec_statistic(count, days, level)
    expected = stats.binom.pmf(every, days, level)[as_extreme].sum()
    assert Coverage(days, level).kupiec(np.arange(days) < count).p_value == pytest.approx(expected, abs=1e-9)


def test_the_exact_p_value_does_not_reject_a_year_without_exceptions():
    verdict = Coverage(250, 0.01).kupiec(hits_on(250, []))
    assert verdict.chi_square_p < 0.05
    assert verdict.p_value == pytest.approx(0.095, abs=0.001)
