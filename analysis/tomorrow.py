"""The headline numbers: what the headline model says at one close."""

from analysis.market import Market
from analysis.models import headline
from analysis.models.protocol import Period
from analysis.settings import StudySettings
from analysis.walk_forward import run_model, trailing_base_rate
from analysis.workshop import Workshop

HEADLINE_NUMBERS = ("var_99", "var_975", "var_95", "es_975", "p_loss", "base_rate", "var_99_10d", "es_975_10d")


def headline_numbers(
    market: Market, day: int, fit_at: int, study: StudySettings, workshop: Workshop
) -> dict[str, float]:
    """The forecast made at the close `day`, from the fit made at the close `fit_at`."""
    period = Period(fit_at, day, day + 1)
    forecast = run_model(headline, market, [period], study, workshop)
    numbers = (
        *(var[0] for var in forecast.var.values()),
        forecast.es_975[0],
        forecast.p_loss[0],
        trailing_base_rate(market.returns, study.loss_threshold)[day],
        *headline.ten_day(market, period, seed=study.seed, workshop=workshop),
    )
    return dict(zip(HEADLINE_NUMBERS, map(float, numbers), strict=True))
