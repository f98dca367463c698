import re

import numpy as np
import pytest
from msgspec.structs import replace

from tests.support.documents import altered, text_of
from tests.support.markets import invented_prices
from tests.support.study import invented_study, reference_study, study_of, unfitted_study

PUBLISHED = """
2,514 closes give 2,513 returns
2,492 rows, of which 280 (11.2%)
| Train | 14 Dec 2016 | 21 Nov 2022 | 1,495 | 174 | 11.6 |
| Validation | 22 Nov 2022 | 14 Nov 2024 | 498 | 51 | 10.2 |
| Test | 15 Nov 2024 | 12 Nov 2026 | 499 | 55 | 11.0 |
| Return | 0.053 | 1.05 | 0.071 | 0.74 | 0.46 |
| Absolute return | −0.128 | 0.88 | 0.109 | −1.18 | 0.24 |
| 5-day mean | 0.479 | 1.61 | 0.157 | 3.05 | 0.002 |
| 21-day mean | 0.160 | 1.17 | 0.110 | 1.46 | 0.14 |
| Base rate | 0.1028 | 0.0 | | 0.0921 | 0.0 |
| Logistic | 0.0977 | +5.0 | ... | 0.0915 | +0.7 |
| k = 1 | 0.0000 | +100.0 | ... | 0.1667 | −80.9 |
| k = 5 | 0.0783 | +23.9 | ... | 0.1029 | −11.7 |
| k = 25 | 0.0921 | +10.4 | ... | 0.0981 | −6.5 |
| k = 100 | 0.0950 | +7.6 | ... | 0.0924 | −0.3 |
| k = 400 | 0.0971 | +5.6 | ... | 0.0921 | 0.0 |
| Base rate | 0.0981 | 0.0 |
| Logistic | 0.0968 | +1.3 |
| k = 1 | 0.2044 | −108.3 |
| k = 5 | 0.1152 | −17.4 |
| k = 25 | 0.1017 | −3.7 |
| k = 100 | 0.1003 | −2.2 |
| k = 400 | 0.0999 | −1.9 |
median probability over all rows is 0.094
The choice is fragile
| 5 | 0.167 | 0.20 | ... | ... | ... | ... | Never |
| 10 | 0.091 | 0.10 | 427 | 401 | 458 |
| 20 | 0.048 | 0.01 | ... | ... | ... | ... | Always |
| Never | 0 | 0 | 55 | 444 | 89.0 | 550 |
| Always | 55 | 444 | 0 | 0 | 11.0 | 444 |
| Threshold 0.50 | 0 | 0 | 55 | 444 | 89.0 | 550 |
| Break-even, 0.091 | 34 | 247 | 21 | 197 | 46.3 | 457 |
| Chosen, 0.10 | 28 | 149 | 27 | 295 | 64.7 | 419 |
cost 419, against 444 for always alarming
The saving of 25 has a standard error of ..., and is not distinguishable from zero
"""


def test_the_reference_window_shows_every_published_figure():
    text = text_of(reference_study())
    patterns = ["[^|]+".join(map(re.escape, line.split("..."))) for line in PUBLISHED.strip().splitlines()]
    assert [pattern for pattern in patterns if not re.search(pattern, text)] == []


def words(findings=None, values=None, **columns):
    """The chapter's text, with some findings, values and columns replaced. A column is given as (table, cells)."""
    results = invented_study()
    tables = dict(results.chapters["study"].tables)
    for column, (name, cells) in columns.items():
        cells = np.broadcast_to(cells, len(tables[name][column])).tolist()
        tables[name] = replace(tables[name], columns=tables[name].columns | {column: cells}, undefined={column: "why"})
    values = {"chosen_model": "logistic"} | (values or {})
    return text_of(altered(results, "study", findings=findings, values=values, tables=tables))


TERMS, BEST, RULES = "05_inference_coefficients", "08b_chosen_thresholds", "09b_test_confusion"
UNCLEAR = "not distinguishable from zero"
SMALL, LARGE = "best_in_small_simulation", "best_in_large_simulation"
USUAL = "significant_if_days_were_independent"

# Within a group, each case gives its own sentence and none of the others'.
BRANCHES = {
    "skill": {
        "foresaw large losses better than the base rate.": {"findings": {"test_skill": "above zero"}},
        "did worse than the base rate": {"findings": {"test_skill": "below zero"}},
        "cannot be told apart from the base rate": {"findings": {"test_skill": UNCLEAR}},
        "so the study keeps the base rate": {"values": {"chosen_model": "base_rate"}},
    },
    "model": {
        "belongs to **the logistic regression**": {},
        "belongs to **the neighbour model with k = 5**": {
            "findings": {"chosen_model": "k = 5"},
            "values": {"chosen_model": "knn_5"},
        },
        "no skill by definition": {"values": {"chosen_model": "base_rate"}},
    },
    "saving": {
        "saved more than chance explains": {"findings": {"cost_saving": "above zero"}},
        "cost more than a rule that needs no model": {"findings": {"cost_saving": "below zero"}},
        "no clear saving": {"findings": {"cost_saving": UNCLEAR}},
    },
    "same rule": {
        "the same rule on these days": {"saving": (RULES, 0), "saving_se": (RULES, 0)},
        "saving of 0 has a standard error of 9": {"saving": (RULES, 0), "saving_se": (RULES, 9)},
    },
    "last day": {
        "raises an alarm.": {"findings": {"last_day": "alarm"}, "alarms": (BEST, "sometimes")},
        "raises an alarm, as it does on almost": {"findings": {"last_day": "alarm"}, "alarms": (BEST, "always")},
        "raises no alarm.": {"findings": {"last_day": "no alarm"}},
    },
    "inputs": {
        "No input is significant": {"findings": {"significant_inputs": "none"}},
        "no standard errors: why": {"findings": {"significant_inputs": "unknown"}, "block_se": (TERMS, None)},
        "one is significant": {"findings": {"significant_inputs": "Return"}, "significant": (TERMS, [1, 1, 0, 0, 0])},
        "by 2.00 for the **return**, by 2.00 for the **5-day mean** and by 2.00 for the **21-day mean**.": {
            "findings": {"significant_inputs": "Return, 5-day mean, 21-day mean"},
            "significant": (TERMS, [1, 1, 0, 1, 1]),
            "odds_ratio": (TERMS, 2),
        },
    },
    "refits": {
        "Every refit converged": {"values": {"failed_refits": 0}},
        "Of those, 3 had no fit": {"values": {"failed_refits": 3}},
    },
    "usual errors": {
        "naming return and 5-day mean.": {"findings": {"significant_inputs": "none", USUAL: "Return, 5-day mean"}},
        "would have found no input significant.": {
            "findings": {"significant_inputs": "Return", USUAL: "none"},
            "significant": (TERMS, True),
        },
    },
    "simulation": {
        "At both sizes the lowest total error is that of k = 5": {"findings": {SMALL: "k = 5", LARGE: "k = 5"}},
        "the regression with 1,500 rows, and of k = 5 with": {"findings": {SMALL: "Logistic", LARGE: "k = 5"}},
        "Too few fits succeeded": {"findings": {SMALL: "unknown"}},
    },
    "failed simulations": {
        "no fit on 1 training set,": {"values": {"failed_simulations": 1}},
        "no fit on 7 training sets": {"values": {"failed_simulations": 7}},
    },
    "threshold": {
        "The choice is fragile": {"findings": {"threshold_choice": "fragile"}},
        "by 5% at most": {"findings": {"threshold_choice": "steady"}},
    },
    "in effect": {
        "this rule never alarms": {"alarms": (BEST, "never")},
        "this rule always alarms": {"alarms": (BEST, "always")},
        "| Sometimes |": {"alarms": (BEST, "sometimes")},
    },
}


@pytest.mark.parametrize("group", BRANCHES)
def test_each_sentence_follows_its_finding(group):
    for sentence, case in BRANCHES[group].items():
        text = words(**case)
        assert [each for each in BRANCHES[group] if each in text] == [sentence]


@pytest.mark.parametrize(("share", "cell"), [(0, "| Never |"), (0.008, "| Almost never |")])
def test_a_rule_with_a_few_alarms_is_not_said_to_have_none(share, cell):
    assert cell in words(alarms=(BEST, "never"), alarm_share=(BEST, share))


def test_a_regression_without_a_fit_and_omitted_neighbours_are_stated():
    text = text_of(unfitted_study())
    assert "has no fit on the training days, because the inputs separate" in text
    assert "leaves out k = 300 and 900, because there are only 227 training days" in text
    assert "Odds ratio" not in text


def test_the_words_follow_the_settings():
    text = text_of(study_of(invented_prices(400), loss_threshold=-0.0075, cost_ratio=2.5, neighbours=(3,)))
    assert "be below −0.75%?" in text
    assert "a missed large loss costs 2.5." in text
    assert "−1%" not in text
