"""The headline numbers: what the headline model says at one close."""

from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.market import Market
from riskbrief.analysis.models import headline
from riskbrief.analysis.models.protocol import Period
from riskbrief.analysis.settings import StudySettings
from riskbrief.analysis.walk_forward import run_model, trailing_base_rate

HEADLINE_NUMBERS = ("var_99", "var_975", "var_95", "es_975", "p_loss", "base_rate", "var_99_10d", "es_975_10d")


def one_day_numbers(market: Market, day: int, fit_at: int, study: StudySettings, fitter: Fitter) -> dict[str, float]:
    """The headline numbers that need no simulation."""
    forecast = run_model(headline, market, [Period(fit_at, day, day + 1)], study, fitter)
    numbers = {name: var[0] for name, var in forecast.var.items()} | {
        "es_975": forecast.es_975[0],
        "p_loss": forecast.p_loss[0],
        "base_rate": trailing_base_rate(market.returns, study.loss_threshold)[day],
    }
    return {name: float(number) for name, number in numbers.items()}


def headline_numbers(market: Market, day: int, fit_at: int, study: StudySettings, fitter: Fitter) -> dict[str, float]:
    """The forecast made at the close `day`, from the fit made at the close `fit_at`."""
    var, es = headline.ten_day(market, Period(fit_at, day, day + 1), seed=study.seed, fitter=fitter)
    return one_day_numbers(market, day, fit_at, study, fitter) | {"var_99_10d": var, "es_975_10d": es}
