"""Bias and variance against a known truth: real inputs, invented labels."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from riskbrief.analysis.arrays import Dates, Floats, Ints
from riskbrief.analysis.results import Chapter
from riskbrief.analysis.study.findings import Findings
from riskbrief.analysis.study.logistic import fit_many, probabilities
from riskbrief.analysis.study.prediction import label_of
from riskbrief.analysis.study.rows import INPUTS, Rows
from riskbrief.analysis.study.simulation import draw_sets, neighbour_predictions
from riskbrief.analysis.tables import chapter, table_of_rows

SIZES = (1500, 15_000)
SETS = 100
DAYS = 500
TRUTH = {"truth_calm": 0.03, "truth_ordinary": 0.10, "truth_stormy": 0.30, "truth_falling": 0.50}
GOLDEN_FRACTION = (5**0.5 - 1) / 2


def true_probability(inputs: Floats, loss_threshold: float) -> Floats:
    column = dict(zip(INPUTS, inputs.T, strict=True))
    median, high = np.quantile(column["mean_21"], [0.5, 0.9])
    calm, stormy = column["mean_21"] < median, column["mean_21"] >= high
    cases = [calm, stormy & (column["return"] < loss_threshold), stormy]
    return np.select(
        cases, [TRUTH["truth_calm"], TRUTH["truth_falling"], TRUTH["truth_stormy"]], TRUTH["truth_ordinary"]
    )


def scored_days(dates: Dates) -> Ints:
    """DAYS rows, picked by their dates alone. Multiples of the golden ratio spread them evenly over any window."""
    return np.sort(np.argsort(dates.astype(np.int64) * GOLDEN_FRACTION % 1)[:DAYS])


def decomposition(predicted: Floats, truth: Floats) -> dict[str, float]:
    """From a row of predictions for each fit. The three parts add up to the fits' mean expected Brier score."""
    bias_squared = variance = np.nan
    if len(predicted) > 1:
        bias_squared, variance = np.mean((predicted.mean(axis=0) - truth) ** 2), predicted.var(axis=0).mean()
    noise = np.mean(truth * (1 - truth))
    return {
        "bias_squared": bias_squared,
        "variance": variance,
        "noise": noise,
        "total": bias_squared + variance + noise,
    }


def simulate(
    dates: Dates, standardised: Floats, truth: Floats, *, size: int, ks: Sequence[int], seed: int
) -> list[dict[str, Any]]:
    days = scored_days(dates)
    drawn = draw_sets(dates, truth, size=size, sets=SETS, seed=seed)
    # Every fit lies near the one to the truth itself, which therefore saves each of them a few steps.
    ideal = fit_many(standardised, np.ones((1, len(truth))), truth[None])
    fits = fit_many(standardised, drawn.counts, drawn.events, np.nan_to_num(ideal.coefficients[0]))
    models = {"logistic": probabilities(fits.coefficients[fits.succeeded], standardised[days])}
    shares = neighbour_predictions(standardised, standardised[days], drawn, ks)
    models |= {f"knn_{k}": share for k, share in zip(ks, shares, strict=True)}
    return [
        {"size": size, "model": name, "label": label_of(name), "failed_fits": SETS - len(predicted)}
        | decomposition(predicted, truth[days])
        for name, predicted in models.items()
    ]


def _lowest(rows: list[dict[str, Any]]) -> str:
    fitted = [row for row in rows if np.isfinite(row["total"])]
    return str(min(fitted, key=lambda row: row["total"])["label"]) if fitted else "unknown"


def bias_variance(rows: Rows, standardised: Floats, loss_threshold: float, ks: Sequence[int], seed: int) -> Chapter:
    truth = true_probability(rows.inputs, loss_threshold)
    small, large = (simulate(rows.dates, standardised, truth, size=size, ks=ks, seed=seed) for size in SIZES)
    undefined = dict.fromkeys(("bias_squared", "variance", "total"), "fewer than two training sets could be fitted")
    return chapter(
        findings=Findings(best_in_small_simulation=_lowest(small), best_in_large_simulation=_lowest(large)),
        values={
            "small_size": SIZES[0],
            "large_size": SIZES[1],
            "simulated_sets": SETS,
            "simulated_days": len(scored_days(rows.dates)),
            "failed_simulations": sum(row["failed_fits"] for row in small + large),
            "noise": small[0]["noise"],
            **TRUTH,
        },
        tables={"07_bias_variance": table_of_rows(small + large, key=("size", "model"), undefined=undefined)},
    )
