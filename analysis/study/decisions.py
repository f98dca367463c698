"""Alarms with costs: a false alarm costs 1, and a missed large loss costs the ratio."""

from typing import Any

import numpy as np

from riskbrief.analysis.arrays import Flags, Floats
from riskbrief.analysis.backtests.scores import alarm_cost, break_even
from riskbrief.analysis.bootstrap import block_means, percentile_interval
from riskbrief.analysis.results import Chapter
from riskbrief.analysis.settings import StudySettings
from riskbrief.analysis.study.findings import Findings
from riskbrief.analysis.study.prediction import RESAMPLES, sign_of
from riskbrief.analysis.study.split import Split
from riskbrief.analysis.tables import chapter, table_of_rows

THRESHOLDS = np.arange(1, 61) / 100
FRAGILE_RISE = 0.05  # in validation cost, one step from the best threshold
RARE_SHARE = 0.02  # of days: a rule that differs from never or always on fewer is that rule in effect

Row = dict[str, Any]


def outcome(alarms: Flags, labels: Flags, ratio: float) -> Row:
    caught, raised, events = (int(np.count_nonzero(flags)) for flags in (alarms & labels, alarms, labels))
    false_alarms, missed = raised - caught, events - caught
    return {
        "caught": caught,
        "false_alarms": false_alarms,
        "missed": missed,
        "quiet": len(labels) - raised - missed,
        "alarm_share": raised / len(labels),
        "accuracy": 1 - (false_alarms + missed) / len(labels),
        "cost": round(float(alarm_cost(labels, alarms, ratio).sum()), 9),  # rounded, so that equal costs tie
    }


def search(probabilities: Floats, labels: Flags, ratio: float) -> list[Row]:
    return [
        {"cost_ratio": float(ratio), "threshold": threshold} | outcome(probabilities > threshold, labels, ratio)
        for threshold in THRESHOLDS
    ]


def best_of(searched: list[Row]) -> Row:
    """The cheapest threshold, the lowest of equals, and the cost one step to either side."""
    costs = [np.nan, *(row["cost"] for row in searched), np.nan]
    at = int(np.nanargmin(costs))
    best = searched[at - 1]
    share = best["alarm_share"]
    return {
        "cost_ratio": best["cost_ratio"],
        "break_even": break_even(best["cost_ratio"]),
        "threshold": best["threshold"],
        "cost_below": costs[at - 1],
        "cost": costs[at],
        "cost_above": costs[at + 1],
        "alarm_share": share,
        "alarms": "never" if share < RARE_SHARE else "always" if share > 1 - RARE_SHARE else "sometimes",
    }


def is_fragile(best: Row) -> bool:
    return bool(np.nanmax([best["cost_below"], best["cost_above"]]) > (1 + FRAGILE_RISE) * best["cost"])


def confusion(probabilities: Floats, labels: Flags, threshold: float, ratio: float, seed: int) -> list[Row]:
    """Five rules on the test days. A saving is over whichever of never and always turned out cheaper."""
    thresholds = {"never": 1.0, "always": 0.0, "half": 0.5, "break_even": break_even(ratio), "chosen": threshold}
    alarms = {rule: (probabilities > level) | (rule == "always") for rule, level in thresholds.items()}
    rows: list[Row] = [
        {"rule": rule, "threshold": thresholds[rule]} | outcome(alarms[rule], labels, ratio) for rule in alarms
    ]
    benchmark = min(rows[:2], key=lambda row: row["cost"])
    costs = {rule: alarm_cost(labels, raised, ratio) for rule, raised in alarms.items()}
    daily = np.column_stack([costs[benchmark["rule"]] - cost for cost in costs.values()])
    savings = np.round(len(labels) * block_means(daily, replications=RESAMPLES, seed=seed), 6)
    return [
        row
        | {"benchmark": benchmark["rule"], "saving": benchmark["cost"] - row["cost"]}
        | {"saving_se": se, "saving_low": low, "saving_high": high}
        for row, se, low, high in zip(rows, savings.std(axis=0, ddof=1), *percentile_interval(savings), strict=True)
    ]


def decisions(probabilities: Floats, last: float, labels: Flags, split: Split, study: StudySettings) -> Chapter:
    """For the chosen model, whose probability on the last day is `last`."""
    ratios = sorted({study.cost_ratio, *study.cost_ratios})
    searches = [search(probabilities[split.validation], labels[split.validation], ratio) for ratio in ratios]
    bests = [best_of(searched) for searched in searches]
    best = bests[ratios.index(study.cost_ratio)]
    rules = confusion(probabilities[split.test], labels[split.test], best["threshold"], study.cost_ratio, study.seed)
    chosen, key = rules[-1], ("cost_ratio", "threshold")
    at_the_end = dict.fromkeys(("cost_below", "cost_above"), "the best threshold is at the end of the search")
    return chapter(
        findings=Findings(
            chosen_threshold=f"{best['threshold']:.2f}",
            threshold_choice="fragile" if is_fragile(best) else "steady",
            cost_saving=sign_of(chosen["saving_low"], chosen["saving_high"]),
            last_day="alarm" if last > best["threshold"] else "no alarm",
        ),
        values={
            "chosen_threshold": best["threshold"],
            "median_probability": np.median(probabilities),
            "last_probability": last,
        },
        tables={
            "08_thresholds_validation": table_of_rows([row for searched in searches for row in searched], key=key),
            "08b_chosen_thresholds": table_of_rows(bests, key="cost_ratio", undefined=at_the_end),
            "09b_test_confusion": table_of_rows(rules, key="rule"),
        },
    )
