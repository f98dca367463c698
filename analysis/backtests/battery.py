"""Every backtest of every model, on the last 250 days and on the whole history."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import Any

from riskbrief.analysis.backtests import e_process
from riskbrief.analysis.backtests.coverage import Coverage
from riskbrief.analysis.backtests.dynamic_quantile import DynamicQuantile
from riskbrief.analysis.backtests.shortfall import Shortfall
from riskbrief.analysis.backtests.simulation import Histories
from riskbrief.analysis.backtests.traffic_light import FEWEST_TESTED_DAYS, RECENT_DAYS
from riskbrief.analysis.backtests.verdict import Verdict, rejected
from riskbrief.analysis.fits import FIT_DAYS
from riskbrief.analysis.measures import ONE_DAY, Measure, shortfall_of
from riskbrief.analysis.results import Table
from riskbrief.analysis.scored import Scored
from riskbrief.analysis.tables import table_of_rows

ES_NOT_A_LOSS = "the model's ES was not a loss on every day"
UNDEFINED = {
    **dict.fromkeys(["statistic", "p_value"], ES_NOT_A_LOSS),
    **dict.fromkeys(["degrees", "chi_square_p"], "the statistic has no chi-square approximation"),
}


class Battery:
    """The tests of the last `days` scored days at one VaR's level, with null distributions that all models share."""

    def __init__(self, days: int, var: Measure, seed: int) -> None:
        self.days, self.var, self.seed = days, var, seed
        self.histories = Histories.simulate(days, var.level, seed)
        self.coverage = Coverage(days, var.level)
        self.dynamic = DynamicQuantile(self.histories, var.level)

    @cached_property
    def shortfall(self) -> Shortfall:
        return Shortfall(self.histories, self.var.level, self.seed)

    def run(self, scored: Scored) -> Iterator[tuple[Measure, str, Verdict]]:
        tested = scored.last(self.days)
        exceptions = tested.hits(self.var)
        yield self.var, "kupiec", self.coverage.kupiec(exceptions)
        yield self.var, "independence", self.coverage.independence(exceptions)
        yield self.var, "conditional_coverage", self.coverage.conditional_coverage(exceptions)
        yield self.var, "dynamic_quantile", self.dynamic.test(exceptions, tested[self.var])
        if (es := shortfall_of(self.var)).name in scored.numbers:
            yield es, "z2", self.shortfall.test(tested.realized, tested[self.var], tested[es])
            growth = e_process.log_growth(scored.realized, scored[self.var], scored[es], es.level)
            yield es, "e_process", e_process.e_test(growth[-self.days :])


def too_short(scored_days: int, purpose: str, first_day: int = FIT_DAYS - 1) -> str | None:
    """Why a chapter is missing, if it is. `first_day` is the index of the return at which forecasts can begin."""
    if scored_days >= FEWEST_TESTED_DAYS:
        return None
    return (
        f"{purpose} needs {FEWEST_TESTED_DAYS} scored days and this history gives {scored_days}; "
        f"{first_day + FEWEST_TESTED_DAYS + 2:,} closes would be enough"
    )


def spans(scored_days: int) -> dict[str, int]:
    """The samples to test, and their days. A history of 250 days or fewer is tested only as a whole."""
    return {"recent": RECENT_DAYS, "whole": scored_days} if scored_days > RECENT_DAYS else {"whole": scored_days}


def backtests(models: Mapping[str, Scored], seed: int, measures: Sequence[Measure] = ONE_DAY) -> Table:
    """One row per model, span, measure and test. A model is tested on those of the measures that it has."""
    battery, rows = cache(Battery), []
    for name, scored in models.items():
        for span, days in spans(len(scored)).items():
            held = [var for var in measures if var.kind == "var" and var.name in scored.numbers]
            outcomes = [outcome for var in held for outcome in battery(days, var, seed).run(scored)]
            rows += [_row(name, span, days, *each) for each in sorted(outcomes, key=lambda each: each[0].kind == "es")]
    return table_of_rows(rows, key=("model", "span", "measure", "test"), undefined=UNDEFINED)


def _row(model: str, span: str, days: int, measure: Measure, test: str, verdict: Verdict) -> dict[str, Any]:
    return {
        "model": model,
        "span": span,
        "days": days,
        "measure": measure.name,
        "test": test,
        "statistic": verdict.statistic,
        "p_value": verdict.p_value,
        "rejected": rejected(verdict.p_value),
        "degrees": verdict.degrees,
        "chi_square_p": verdict.chi_square_p,
    }
