"""How wrong each model is: Brier scores, and skill over always quoting the training rate."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from riskbrief.analysis.arrays import Flags, Floats
from riskbrief.analysis.backtests.scores import brier, gain
from riskbrief.analysis.bootstrap import block_means, percentile_interval
from riskbrief.analysis.results import Chapter
from riskbrief.analysis.study.findings import Findings, Sign
from riskbrief.analysis.study.logistic import Logistic
from riskbrief.analysis.study.neighbours import neighbour_probabilities
from riskbrief.analysis.study.rows import Rows, scale_of
from riskbrief.analysis.study.split import Split
from riskbrief.analysis.tables import chapter, table, table_of_rows

RESAMPLES = 2000


@dataclass(frozen=True)
class Predictions:
    """Each model's probabilities, simplest model first."""

    days: dict[str, Floats]  # for every row
    last: dict[str, float]  # for the last day


def label_of(model: str) -> str:
    return {"base_rate": "Base rate", "logistic": "Logistic"}.get(model) or model.replace("knn_", "k = ")


def sign_of(low: float, high: float) -> Sign:
    """What an interval says about zero."""
    return "above zero" if low > 0 else "below zero" if high < 0 else "not distinguishable from zero"


def predict(rows: Rows, split: Split, fit: Logistic | None, ks: Sequence[int]) -> Predictions:
    """Every model learns from the training rows alone."""
    inputs, labels = np.concatenate([rows.inputs, rows.last_inputs]), rows.labels[split.train]
    standardised = scale_of(inputs[split.train]).standardise(inputs)
    models = {"base_rate": np.full(len(inputs), labels.mean())}
    if fit is not None:
        models["logistic"] = fit.probability(inputs)
    shares = neighbour_probabilities(standardised[split.train], labels, standardised, ks)
    models |= {f"knn_{k}": share for k, share in zip(ks, shares, strict=True)}
    return Predictions({name: p[:-1] for name, p in models.items()}, {name: p[-1] for name, p in models.items()})


def squared_errors(predictions: Predictions, labels: Flags, part: slice) -> Floats:
    """One row per day, one column per model."""
    return np.column_stack([brier(labels[part], p[part]) for p in predictions.days.values()])


def chosen_model(predictions: Predictions, labels: Flags, validation: slice) -> str:
    """The lowest Brier score on validation. The base rate competes too, and wins a tie."""
    return list(predictions.days)[int(squared_errors(predictions, labels, validation).mean(axis=0).argmin())]


def skill(means: Floats) -> Floats:
    """The share of the base rate's Brier score, which comes first on the last axis, that each model removes."""
    return gain(means[..., None], means[..., :1, None])


def scores(predictions: Predictions, labels: Flags, part: slice, seed: int) -> list[dict[str, Any]]:
    errors = squared_errors(predictions, labels, part)
    means = errors.mean(axis=0)
    low, high = percentile_interval(skill(block_means(errors, replications=RESAMPLES, seed=seed)))
    return [
        {"model": name, "label": label_of(name), "brier": score, "skill": saved, "skill_low": least, "skill_high": most}
        for name, score, saved, least, most in zip(predictions.days, means, skill(means), low, high, strict=True)
    ]


def prediction(rows: Rows, split: Split, predictions: Predictions, chosen: str, seed: int) -> Chapter:
    scored = {name: scores(predictions, rows.labels, part, seed) for name, part in split.parts.items()}
    before_test = [{"split": name} | row for name in ("train", "validation") for row in scored[name]]
    validation, test = (next(row for row in scored[name] if row["model"] == chosen) for name in ("validation", "test"))
    days = {"date": rows.dates, "target_date": rows.target_dates, "split": split.names}
    return chapter(
        findings=Findings(chosen_model=label_of(chosen), test_skill=sign_of(test["skill_low"], test["skill_high"])),
        values={
            "chosen_model": chosen,
            "validation_skill": validation["skill"],
            "test_skill": test["skill"],
            "test_skill_low": test["skill_low"],
            "test_skill_high": test["skill_high"],
            "resamples": RESAMPLES,
        },
        tables={
            "06_predictions": table(days | {"large_loss": rows.labels.astype(int)} | predictions.days, key="date"),
            "06b_prediction_scores": table_of_rows(before_test, key=("split", "model")),
            "09_test_scores": table_of_rows(scored["test"], key="model"),
        },
    )
