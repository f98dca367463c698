"""The headline numbers: what the headline model says at one close."""

from riskbrief.analysis.fits import Period
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.market import Market
from riskbrief.analysis.models import headline
from riskbrief.analysis.settings import StudySettings
from riskbrief.analysis.walk_forward import run_model, trailing_base_rate


def one_day_numbers(market: Market, day: int, fit_at: int, study: StudySettings, fitter: Fitter) -> dict[str, float]:
    """The headline numbers that need no simulation."""
    forecast = run_model(headline, market, [Period(fit_at, day, day + 1)], study, fitter)
    return forecast.latest | {"base_rate": float(trailing_base_rate(market.returns, study.loss_threshold)[day])}


def headline_numbers(market: Market, day: int, fit_at: int, study: StudySettings, fitter: Fitter) -> dict[str, float]:
    """The forecast made at the close `day`, from the fit made at the close `fit_at`."""
    longer = headline.ten_day(market, Period(fit_at, day, day + 1), seed=study.seed, fitter=fitter)
    return one_day_numbers(market, day, fit_at, study, fitter) | longer
