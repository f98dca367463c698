"""The headline numbers: what the headline model says at one close."""

from analysis.market import Market
from analysis.models import headline
from analysis.models.protocol import Period
from analysis.settings import StudySettings
from analysis.walk_forward import run_model, trailing_base_rate
from analysis.workshop import Workshop

HEADLINE_NUMBERS = ("var_99", "var_975", "var_95", "es_975", "p_loss", "base_rate", "var_99_10d", "es_975_10d")


def one_day_numbers(
    market: Market, day: int, fit_at: int, study: StudySettings, workshop: Workshop
) -> dict[str, float]:
    """The headline numbers that need no simulation."""
    forecast = run_model(headline, market, [Period(fit_at, day, day + 1)], study, workshop)
    numbers = {name: var[0] for name, var in forecast.var.items()} | {
        "es_975": forecast.es_975[0],
        "p_loss": forecast.p_loss[0],
        "base_rate": trailing_base_rate(market.returns, study.loss_threshold)[day],
    }
    return {name: float(number) for name, number in numbers.items()}


def headline_numbers(
    market: Market, day: int, fit_at: int, study: StudySettings, workshop: Workshop
) -> dict[str, float]:
    """The forecast made at the close `day`, from the fit made at the close `fit_at`."""
    var, es = headline.ten_day(market, Period(fit_at, day, day + 1), seed=study.seed, workshop=workshop)
    return one_day_numbers(market, day, fit_at, study, workshop) | {"var_99_10d": var, "es_975_10d": es}
