"""The fitted parameters over time, and every fit that failed."""

from typing import Literal, NamedTuple, TypedDict

import numpy as np

from riskbrief.analysis.context import Context
from riskbrief.analysis.results import Chapter, Table
from riskbrief.analysis.tables import chapter, table

# From here on, a shock takes years to halve.
LASTING_PERSISTENCE = 0.999


class Findings(TypedDict):
    fits: Literal["some failed", "none failed"]
    headline_fit: Literal["failed", "fitted"]


class Failure(NamedTuple):
    model: str
    date: np.datetime64
    failure: str


def compute(context: Context) -> Chapter:
    models, failures = context.forecasts.models, failed_fits(context)
    latest = models["gjr_t"].fits[-1].parameters
    lasting = latest["persistence"] >= LASTING_PERSISTENCE
    return chapter(
        findings=Findings(
            fits="some failed" if failures else "none failed",
            headline_fit="failed" if models["headline"].fits[-1].failure else "fitted",
        ),
        values={
            "failed_fits": len(failures),
            "refits": len(models["gjr_t"].periods),
            "last_fit": context.market.dates[models["gjr_t"].periods[-1].fit_at],
            "persistence": latest["persistence"],
            "half_life": None if lasting else half_life(latest["persistence"]),
            "nu": latest["nu"],
            "gjr_failed": models["gjr_t"].fits[-1].failure is not None,
        },
        tables={
            "parameters": parameters(context),
            "failed_fits": table(
                {name: [getattr(each, name) for each in failures] for name in Failure._fields}, key=("model", "date")
            ),
            "failure_kinds": failure_kinds(failures),
        },
        undefined={"half_life": "persistence is so near one that a shock does not fade"},
    )


def half_life(persistence: float) -> float:
    """The days in which a shock to the variance is expected to halve."""
    return float(np.log(0.5) / np.log(persistence)) if persistence > 0 else 0.0


def parameters(context: Context) -> Table:
    cells = [
        (model, period.fit_at, name, value)
        for model, forecast in context.forecasts.models.items()
        if model != "headline"
        for period, fit in zip(forecast.periods, forecast.fits, strict=True)
        for name, value in fit.parameters.items()
    ]
    models, days, names, values = zip(*cells, strict=True)
    columns = {"model": models, "date": context.market.dates[list(days)], "parameter": names, "value": values}
    return table(columns, key=("model", "date", "parameter"))


def failed_fits(context: Context) -> list[Failure]:
    forecasts, dates = context.forecasts, context.market.dates
    failures = [
        Failure(model, dates[period.fit_at], fit.failure)
        for model, forecast in forecasts.models.items()
        for period, fit in zip(forecast.periods, forecast.fits, strict=True)
        if fit.failure and model != "headline"
    ]
    return failures + [
        Failure("logistic", dates[period.fit_at], failure) for period, failure in forecasts.logistic_failures.items()
    ]


def failure_kinds(failures: list[Failure]) -> Table:
    """One row for each cause, so that the page stays short however many fits failed."""
    kinds: dict[str, list[Failure]] = {}
    for each in failures:
        kinds.setdefault(each.failure, []).append(each)
    columns = {
        "failure": list(kinds),
        "models": [" ".join(dict.fromkeys(each.model for each in kind)) for kind in kinds.values()],
        "fits": [len(kind) for kind in kinds.values()],
        "first": [min(each.date for each in kind) for kind in kinds.values()],
        "last": [max(each.date for each in kind) for kind in kinds.values()],
    }
    return table(columns, key="failure", export=False)
