"""Which inputs are related to a large loss tomorrow, and how surely."""

from collections import Counter

import numpy as np
from scipy.special import ndtr, ndtri

from riskbrief.analysis.arrays import Flags, Floats
from riskbrief.analysis.backtests.verdict import SIGNIFICANCE
from riskbrief.analysis.bootstrap import CONFIDENCE, block_counts
from riskbrief.analysis.results import Chapter
from riskbrief.analysis.study.findings import Findings
from riskbrief.analysis.study.logistic import Fits, Logistic, fit_many
from riskbrief.analysis.study.rows import INPUTS
from riskbrief.analysis.tables import chapter, table

REFITS = 500
# The refits that fail are the extreme ones, so a spread without many of them would be too narrow.
MOST_FAILED_SHARE = 0.05
TERMS = {"intercept": "Intercept"} | INPUTS


def block_refits(fit: Logistic, inputs: Floats, labels: Flags, seed: int) -> Fits:
    counts = block_counts(len(labels), replications=REFITS, seed=seed)
    return fit_many(fit.scale.standardise(inputs), counts, counts * labels, fit.coefficients)


def inference(fit: Logistic, inputs: Floats, labels: Flags, seed: int) -> Chapter:
    """From the training rows."""
    refits = block_refits(fit, inputs, labels, seed)
    failures = Counter(filter(None, refits.failures))
    reason, block_se = "", np.full(len(TERMS), np.nan)
    if failures.total() > MOST_FAILED_SHARE * REFITS:
        reason = f"{failures.total()} of {REFITS} refits failed, most often because {failures.most_common(1)[0][0]}"
    else:
        block_se = refits.coefficients[refits.succeeded].std(axis=0, ddof=1)
    columns = _columns(fit.coefficients, fit.standard_errors, block_se)
    return _report(columns, failed_refits=failures.total(), reason=reason)


def no_inference(reason: str) -> Chapter:
    """The same names, for a regression that has no fit."""
    unknown = np.full(len(TERMS), np.nan)
    return _report(_columns(unknown, unknown, unknown), failed_refits=None, reason=reason)


def _columns(coefficient: Floats, se: Floats, block_se: Floats) -> dict[str, Floats]:
    reach = ndtri((1 + CONFIDENCE) / 2)
    with np.errstate(over="ignore"):
        odds_ratio = np.exp(coefficient)
    return {
        "coefficient": coefficient,
        "odds_ratio": odds_ratio,
        "se": se,
        "z": coefficient / se,
        "p": 2 * ndtr(-np.abs(coefficient / se)),
        "low": coefficient - reach * se,
        "high": coefficient + reach * se,
        "block_se": block_se,
        "block_p": 2 * ndtr(-np.abs(coefficient / block_se)),
        "block_low": coefficient - reach * block_se,
        "block_high": coefficient + reach * block_se,
    }


def _significant(p_values: Floats) -> str:
    if np.isnan(p_values).any():
        return "unknown"
    return (
        ", ".join(label for label, p in zip(INPUTS.values(), p_values[1:], strict=True) if p < SIGNIFICANCE) or "none"
    )


def _report(columns: dict[str, Floats], *, failed_refits: int | None, reason: str) -> Chapter:
    names = {"input": list(TERMS), "label": list(TERMS.values()), "significant": columns["block_p"] < SIGNIFICANCE}
    undefined = dict.fromkeys(columns, reason or "too large to represent")
    return chapter(
        findings=Findings(
            logistic_fit="failed" if failed_refits is None else "converged",
            significant_inputs=_significant(columns["block_p"]),
            significant_if_days_were_independent=_significant(columns["p"]),
        ),
        values={"refits": REFITS, "failed_refits": failed_refits},
        undefined={"failed_refits": reason},
        tables={"05_inference_coefficients": table(names | columns, key="input", undefined=undefined)},
    )
