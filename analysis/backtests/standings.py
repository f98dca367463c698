"""The league's tables: every model's scores on the same days, against the benchmark's."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from riskbrief.analysis.arrays import Floats
from riskbrief.analysis.backtests import comparison
from riskbrief.analysis.backtests.scores import brier, fz0, gain, pinball
from riskbrief.analysis.measures import MAIN_ES, ONE_DAY, VAR_UNDER_ES, Measure
from riskbrief.analysis.results import Table
from riskbrief.analysis.scored import Scored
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


def pinball_losses(scored: Scored, measures: Sequence[Measure] = ONE_DAY) -> Floats:
    """One row per VaR, one column per day."""
    return np.array([pinball(scored.realized, scored[var], var.level) for var in _vars(measures)])


def relative_losses(
    models: Mapping[str, Scored], benchmark: str = BENCHMARK, measures: Sequence[Measure] = ONE_DAY
) -> dict[str, Floats]:
    """Each day's pinball loss in units of the benchmark's mean, averaged over the levels. Its mean is 1 - mean_gain."""
    unit = pinball_losses(models[benchmark], measures).mean(axis=1, keepdims=True)
    return {name: (pinball_losses(scored, measures) / unit).mean(axis=0) for name, scored in models.items()}


def standings(
    models: Mapping[str, Scored], seed: int, benchmark: str = BENCHMARK, measures: Sequence[Measure] = ONE_DAY
) -> Table:
    """One row per model, the lowest loss first. The models are scored on the same days, and have all the measures."""
    losses, reference = relative_losses(models, benchmark, measures), pinball_losses(models[benchmark], measures)
    set_p_values = comparison.confidence_set_p_values(np.array(list(losses.values())), seed)
    rows: list[dict[str, Any]] = []
    for (name, scored), set_p in zip(models.items(), set_p_values, strict=True):
        verdict = comparison.diebold_mariano(losses[name], losses[benchmark])
        rows.append(
            {"model": name, "mean_gain": gain(pinball_losses(scored, measures), reference).mean()}
            | {"dm_statistic": verdict.statistic, "dm_p": verdict.p_value, "confidence_set_p": set_p}
            | {"in_confidence_set": None if np.isnan(set_p) else set_p >= 1 - comparison.SET_CONFIDENCE}
            | (_es_scores(scored, models[benchmark]) if {MAIN_ES, VAR_UNDER_ES} <= set(measures) else {})
        )
    return table_of_rows(sorted(rows, key=lambda row: -row["mean_gain"]), key="model", undefined=UNDEFINED)


def level_scores(
    models: Mapping[str, Scored], benchmark: str = BENCHMARK, measures: Sequence[Measure] = ONE_DAY
) -> Table:
    """One row per model and VaR."""
    references = pinball_losses(models[benchmark], measures)
    rows = [
        {"model": name, "measure": var.name, "gain": gain(losses, reference)}
        | {"pinball": losses.mean(), "hit_rate": scored.hits(var).mean()}
        for name, scored in models.items()
        for var, losses, reference in zip(_vars(measures), pinball_losses(scored, measures), references, strict=True)
    ]
    return table_of_rows(rows, key=("model", "measure"))


def _vars(measures: Sequence[Measure]) -> list[Measure]:
    return [each for each in measures if each.kind == "var"]


def _es_scores(scored: Scored, benchmark: Scored) -> dict[str, Any]:
    own, other = (fz0(each.realized, each[VAR_UNDER_ES], each[MAIN_ES], MAIN_ES.level) for each in (scored, benchmark))
    verdict = comparison.diebold_mariano(own, other)
    return {"fz0": own.mean(), "fz0_dm_statistic": verdict.statistic, "fz0_dm_p": verdict.p_value}


def brier_skill(chances: Scored, loss_threshold: float) -> Table:
    """Against the trailing base rate, which a forecaster would have known; the sample's own rate is hindsight."""
    losses = {name: brier(chances.realized < loss_threshold, chance) for name, chance in chances.numbers.items()}
    benchmark = losses.pop("base_rate")
    verdicts = [comparison.diebold_mariano(each, benchmark) for each in losses.values()]
    columns = {
        "model": list(losses),
        "brier": [each.mean() for each in losses.values()],
        "brier_skill": gain(np.array(list(losses.values())), benchmark),
        "dm_statistic": [verdict.statistic for verdict in verdicts],
        "dm_p": [verdict.p_value for verdict in verdicts],
    }
    return table(columns, key="model", undefined=UNDEFINED)
