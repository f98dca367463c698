"""The league's tables: every model's scores on the same days, against the benchmark's."""

from typing import Any

import numpy as np

from riskbrief.analysis.arrays import Flags, Floats
from riskbrief.analysis.backtests import comparison
from riskbrief.analysis.backtests.scores import brier, fz0, gain, hits, pinball
from riskbrief.analysis.forecast import ES_LEVEL, VAR_LEVELS, Forecast, Forecasts
from riskbrief.analysis.results import Table
from riskbrief.analysis.tables import table, table_of_rows

BENCHMARK = "garch_t"

TOO_SHORT = f"a comparison needs {comparison.FEWEST_COMPARED_DAYS} scored days"
NOT_COMPARED = f"{TOO_SHORT}, and losses that are defined and differ from the benchmark's"
UNDEFINED = {
    **dict.fromkeys(["dm_statistic", "dm_p", "fz0_dm_statistic", "fz0_dm_p"], NOT_COMPARED),
    **dict.fromkeys(["confidence_set_p", "in_confidence_set"], TOO_SHORT),
    "fz0": "the model's ES was not a loss on every day",
    "brier_skill": "the base rate was never wrong",
}


def pinball_losses(realized: Floats, forecast: Forecast) -> Floats:
    """One row per level."""
    return np.array([pinball(realized, forecast.var[name][:-1], level) for name, level in VAR_LEVELS.items()])


def relative_losses(forecasts: Forecasts) -> dict[str, Floats]:
    """Each day's pinball loss in units of the benchmark's mean, averaged over the levels. Its mean is 1 - mean_gain."""
    unit = pinball_losses(forecasts.realized, forecasts.models[BENCHMARK]).mean(axis=1, keepdims=True)
    return {
        name: (pinball_losses(forecasts.realized, forecast) / unit).mean(axis=0)
        for name, forecast in forecasts.models.items()
    }


def standings(forecasts: Forecasts, seed: int) -> Table:
    """One row per model, the lowest loss first."""
    losses = relative_losses(forecasts)
    set_p_values = comparison.confidence_set_p_values(np.array(list(losses.values())), seed)
    rows: list[dict[str, Any]] = []
    for (name, forecast), set_p in zip(forecasts.models.items(), set_p_values, strict=True):
        verdict = comparison.diebold_mariano(losses[name], losses[BENCHMARK])
        rows.append(
            {"model": name}
            | _var_scores(forecasts.realized, forecast, forecasts.models[BENCHMARK])
            | {"dm_statistic": verdict.statistic, "dm_p": verdict.p_value, "confidence_set_p": set_p}
            | {"in_confidence_set": None if np.isnan(set_p) else set_p >= 1 - comparison.SET_CONFIDENCE}
            | _es_scores(forecasts.realized, forecast, forecasts.models[BENCHMARK])
        )
    return table_of_rows(sorted(rows, key=lambda row: -row["mean_gain"]), key="model", undefined=UNDEFINED)


def _var_scores(realized: Floats, forecast: Forecast, benchmark: Forecast) -> dict[str, Any]:
    losses = pinball_losses(realized, forecast)
    gains = gain(losses, pinball_losses(realized, benchmark))
    rates = [hits(realized, forecast.var[name][:-1]).mean() for name in VAR_LEVELS]
    return {"mean_gain": gains.mean()} | {
        name.replace("var", score): value
        for score, values in {"gain": gains, "pinball": losses.mean(axis=1), "hit_rate": rates}.items()
        for name, value in zip(VAR_LEVELS, values, strict=True)
    }


def _es_scores(realized: Floats, forecast: Forecast, benchmark: Forecast) -> dict[str, Any]:
    own, other = (fz0(realized, each.var["var_975"][:-1], each.es_975[:-1], ES_LEVEL) for each in (forecast, benchmark))
    verdict = comparison.diebold_mariano(own, other)
    return {"fz0": own.mean(), "fz0_dm_statistic": verdict.statistic, "fz0_dm_p": verdict.p_value}


def loss_probabilities(forecasts: Forecasts) -> dict[str, Floats]:
    """Every forecast of the chance of a large loss, on the scored days."""
    chances = {name: forecast.p_loss[:-1] for name, forecast in forecasts.models.items()}
    return chances if forecasts.logistic_p_loss is None else chances | {"logistic": forecasts.logistic_p_loss[:-1]}


def brier_skill(forecasts: Forecasts, happened: Flags) -> Table:
    """Against the trailing base rate, which a forecaster would have known; the sample's own rate is hindsight."""
    losses = {name: brier(happened, chance) for name, chance in loss_probabilities(forecasts).items()}
    benchmark = brier(happened, forecasts.base_rate[:-1])
    verdicts = [comparison.diebold_mariano(each, benchmark) for each in losses.values()]
    columns = {
        "model": list(losses),
        "brier": [each.mean() for each in losses.values()],
        "brier_skill": gain(np.array(list(losses.values())), benchmark),
        "dm_statistic": [verdict.statistic for verdict in verdicts],
        "dm_p": [verdict.p_value for verdict in verdicts],
    }
    return table(columns, key="model", undefined=UNDEFINED)
