"""Every backtest of every model, on the last 250 days and on the whole history."""

from collections.abc import Iterator, Mapping
from typing import Any

from riskbrief.analysis.arrays import Floats
from riskbrief.analysis.backtests import e_process
from riskbrief.analysis.backtests.coverage import Coverage
from riskbrief.analysis.backtests.dynamic_quantile import DynamicQuantile
from riskbrief.analysis.backtests.scores import hits
from riskbrief.analysis.backtests.shortfall import Shortfall
from riskbrief.analysis.backtests.simulation import Histories
from riskbrief.analysis.backtests.traffic_light import RECENT_DAYS
from riskbrief.analysis.backtests.verdict import Verdict, rejected
from riskbrief.analysis.forecast import ES_LEVEL, VAR_LEVELS, Forecast
from riskbrief.analysis.models.protocol import FIT_DAYS
from riskbrief.analysis.results import Table
from riskbrief.analysis.tables import table_of_rows

# In fewer days a correct 99% VaR more likely than not has no exception, and the tests have nothing to work on.
FEWEST_TESTED_DAYS = 70

Outcomes = Iterator[tuple[str, str, Verdict]]

NOT_CHI_SQUARE = "the statistic has no chi-square approximation"
ES_NOT_A_LOSS = "the model's ES was not a loss on every day"
UNDEFINED = {
    "statistic": ES_NOT_A_LOSS,
    "p_value": ES_NOT_A_LOSS,
    "degrees": NOT_CHI_SQUARE,
    "chi_square_p": NOT_CHI_SQUARE,
}


class Battery:
    """The tests of the last `days` scored days at one level, with null distributions that all models share."""

    def __init__(self, days: int, measure: str, seed: int) -> None:
        self.days, self.measure, level = days, measure, VAR_LEVELS[measure]
        histories = Histories.simulate(days, level, seed)
        self.coverage = Coverage(days, level)
        self.dynamic = DynamicQuantile(histories, level)
        self.shortfall = Shortfall(histories, level, seed) if level == ES_LEVEL else None

    def run(self, realized: Floats, forecast: Forecast) -> Outcomes:
        var = forecast.var[self.measure][:-1][-self.days :]
        exceptions = hits(realized[-self.days :], var)
        yield self.measure, "kupiec", self.coverage.kupiec(exceptions)
        yield self.measure, "independence", self.coverage.independence(exceptions)
        yield self.measure, "conditional_coverage", self.coverage.conditional_coverage(exceptions)
        yield self.measure, "dynamic_quantile", self.dynamic.test(exceptions, var)
        yield from self.of_es(realized, forecast)

    def of_es(self, realized: Floats, forecast: Forecast) -> Outcomes:
        if self.shortfall:
            var, es, tested = forecast.var[self.measure][:-1], forecast.es_975[:-1], slice(-self.days, None)
            yield "es_975", "z2", self.shortfall.test(realized[tested], var[tested], es[tested])
            yield "es_975", "e_process", e_process.e_test(e_process.log_growth(realized, var, es, ES_LEVEL)[tested])


def too_short(scored_days: int, purpose: str) -> str | None:
    """Why a chapter is missing, if it is."""
    if scored_days >= FEWEST_TESTED_DAYS:
        return None
    return (
        f"{purpose} needs {FEWEST_TESTED_DAYS} scored days and this history gives {scored_days}; "
        f"{FIT_DAYS + FEWEST_TESTED_DAYS + 1:,} closes would be enough"
    )


def spans(scored_days: int) -> dict[str, int]:
    """The samples to test, and their days. A short history is its own recent past."""
    return {"recent": RECENT_DAYS, "whole": scored_days} if scored_days > RECENT_DAYS else {"whole": scored_days}


def backtests(realized: Floats, models: Mapping[str, Forecast], seed: int) -> Table:
    rows = []
    for span, days in spans(len(realized)).items():
        for measure in VAR_LEVELS:
            battery = Battery(days, measure, seed)
            for name, forecast in models.items():
                rows += [_row(name, span, days, *outcome) for outcome in battery.run(realized, forecast)]
    order = list(models)
    rows.sort(key=lambda row: (order.index(row["model"]), row["span"], row["measure"] not in VAR_LEVELS))
    return table_of_rows(rows, key=("model", "span", "measure", "test"), undefined=UNDEFINED)


def _row(model: str, span: str, days: int, measure: str, test: str, verdict: Verdict) -> dict[str, Any]:
    return {
        "model": model,
        "span": span,
        "days": days,
        "measure": measure,
        "test": test,
        "statistic": verdict.statistic,
        "p_value": verdict.p_value,
        "rejected": rejected(verdict.p_value),
        "degrees": verdict.degrees,
        "chi_square_p": verdict.chi_square_p,
    }
