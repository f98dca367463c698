"""Whether the chance of a large loss means what it says, and whether it is worth acting on."""

from dataclasses import asdict
from typing import Literal, TypedDict

import numpy as np

from riskbrief.analysis.arrays import Flags, Floats
from riskbrief.analysis.backtests.battery import too_short
from riskbrief.analysis.backtests.comparison import Contest, contest, diebold_mariano
from riskbrief.analysis.backtests.reliability import Reliability, alarm_costs
from riskbrief.analysis.backtests.scores import alarm_cost, break_even
from riskbrief.analysis.backtests.standings import NOT_COMPARED
from riskbrief.analysis.backtests.verdict import rejected
from riskbrief.analysis.context import Context
from riskbrief.analysis.results import Chapter, Table
from riskbrief.analysis.tables import chapter, table, table_of_rows

# Outcomes of each kind: with fewer the isotonic fit is a step or two, and says nothing.
FEWEST_OUTCOMES = 5
COST_RATIOS = np.geomspace(1, 100, 81)
BAND_POINTS = 60


class Findings(TypedDict):
    calibration: Literal["rejected", "not rejected"]
    alarms_against_base_rate: Contest | Literal["the same alarms"]


def compute(context: Context) -> Chapter:
    chances, ratio = context.forecasts.chances.numbers, context.study.cost_ratio
    happened = context.forecasts.chances.realized < context.study.loss_threshold
    if missing := what_is_missing(happened):
        return Chapter(missing=missing)
    fits = {name: Reliability(happened, chance) for name, chance in chances.items()}
    p_value, band = consistency(fits["headline"], context.study.seed)
    costs = {name: alarm_costs(happened, chance, COST_RATIOS) for name, chance in chances.items()}
    own, plain = (alarm_cost(happened, chances[name] > break_even(ratio), ratio) for name in ("headline", "base_rate"))
    verdict = diebold_mariano(own, plain)
    return chapter(
        findings=Findings(
            calibration="rejected" if rejected(p_value) else "not rejected",
            alarms_against_base_rate=(
                "the same alarms" if np.array_equal(own, plain) else contest(verdict.statistic, verdict.p_value)
            ),
        ),
        values={
            "scored_days": len(happened),
            "large_losses": happened.sum(),
            "observed_rate": happened.mean(),
            "mean_forecast": chances["headline"].mean(),
            "calibration_p": p_value,
            "alarm_threshold": break_even(ratio),
            "headline_cost_per_100_days": 100 * own.mean(),
            "base_rate_cost_per_100_days": 100 * plain.mean(),
            "cost_p": verdict.p_value,
            "share_of_ratios_cheaper": (costs["headline"] < costs["base_rate"]).mean(),
            "share_of_ratios_dearer": (costs["headline"] > costs["base_rate"]).mean(),
        },
        undefined={"cost_p": NOT_COMPARED},
        tables={
            "brier_decomposition": table_of_rows(
                [{"model": name} | asdict(fit.decomposition()) for name, fit in fits.items()], key="model"
            ),
            "reliability_curve": reliability_curve(fits["headline"]),
            "reliability_band": band,
            "murphy": murphy(costs),
        },
    )


def what_is_missing(happened: Flags) -> str | None:
    days, losses = len(happened), int(happened.sum())
    if missing := too_short(days, "judging calibration"):
        return missing
    if min(losses, days - losses) < FEWEST_OUTCOMES:
        return (
            f"judging calibration needs {FEWEST_OUTCOMES} days with a large loss and {FEWEST_OUTCOMES} without; "
            f"{losses} of the {days} scored days had one"
        )
    return None


def reliability_curve(fit: Reliability) -> Table:
    """One row per flat step of the curve."""
    starts = np.flatnonzero(np.diff(fit.observed, prepend=-1))
    columns = {
        "step": np.arange(1, len(starts) + 1),
        "lowest_forecast": fit.forecast[starts],
        "highest_forecast": np.maximum.reduceat(fit.forecast, starts),
        "days": np.add.reduceat(fit.days, starts),
        "observed": fit.observed[starts],
    }
    return table(columns, key="step")


def consistency(fit: Reliability, seed: int) -> tuple[float, Table]:
    evenly = np.linspace(fit.forecast[0], fit.forecast[-1], BAND_POINTS)
    at = np.unique(np.searchsorted(fit.forecast, evenly))
    p_value, (low, high) = fit.if_calibrated(at, seed)
    columns = {"point": np.arange(1, len(at) + 1), "forecast": fit.forecast[at], "low": low, "high": high}
    return p_value, table(columns, key="point", export=False)


def murphy(costs: dict[str, Floats]) -> Table:
    ratios, cost = np.tile(COST_RATIOS, len(costs)), np.concatenate(list(costs.values()))
    columns = {
        "model": np.repeat(list(costs), len(COST_RATIOS)),
        "cost_ratio": ratios,
        "cost_per_100_days": 100 * cost,
        "elementary_score": cost / (1 + ratios),
    }
    return table(columns, key=("model", "cost_ratio"))
