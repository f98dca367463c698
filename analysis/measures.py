"""The risk measures. Forecasts, backtests, tables, mail and the diff all follow this one list."""

from collections.abc import Iterable
from typing import Literal, NamedTuple


class Measure(NamedTuple):
    name: str
    kind: Literal["var", "es"]
    level: float  # the probability of the tail: 0.01 for 99%
    days: int = 1


# The first VaR and the first ES lead page one, and the other VaRs follow from the highest down. That ES is tested
# together with the VaR of its own level.
MEASURES = (
    Measure("var_99", "var", 0.01),
    Measure("var_975", "var", 0.025),
    Measure("var_95", "var", 0.05),
    Measure("es_975", "es", 0.025),
    Measure("var_99_10d", "var", 0.01, days=10),
    Measure("es_975_10d", "es", 0.025, days=10),
)

ONE_DAY = tuple(each for each in MEASURES if each.days == 1)
LONGER = tuple(each for each in MEASURES if each.days > 1)
HORIZONS = (1, 5, 10, 20)  # the days over which the chapter on horizons gives every one-day measure
VARS = tuple(each for each in ONE_DAY if each.kind == "var")
MAIN_VAR = VARS[0]
MAIN_ES = next(each for each in ONE_DAY if each.kind == "es")
VAR_UNDER_ES = next(each for each in VARS if each.level == MAIN_ES.level)

# Page one's numbers: the measures, with the chance of a large loss and its usual frequency.
HEADLINE_NUMBERS = (*(each.name for each in ONE_DAY), "p_loss", "base_rate", *(each.name for each in LONGER))
LAST_DIGIT = 0.0001  # of a VaR as page one prints it


def measure_named(name: str) -> Measure:
    """The one-day measure of any level, from a name such as var_90 or es_975."""
    kind, _, digits = name.partition("_")
    return Measure(name, "es" if kind == "es" else "var", round(1 - float(f"0.{digits}"), 10))


def in_order(measures: Iterable[Measure]) -> list[Measure]:
    """The VaRs and then the ESs, each from the highest confidence down."""
    return sorted(measures, key=lambda each: (each.kind == "es", each.level))


def leading_var(measures: Iterable[Measure]) -> Measure:
    """The VaR that sets the traffic light: the main one, or else that whose level is nearest to it."""
    return min((each for each in in_order(measures) if each.kind == "var"), key=lambda x: abs(x.level - MAIN_VAR.level))


def shortfall_of(var: Measure) -> Measure:
    """The ES that is tested together with this VaR."""
    return var._replace(name=var.name.replace("var", "es", 1), kind="es")
