"""The risk measures. Forecasts, backtests, tables, mail and the diff all follow this one list."""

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
