"""Stand-ins for editions, which cost a few milliseconds each, and ways to change their data."""

from riskbrief.analysis.inputs import Previous, Prices
from riskbrief.analysis.market import market_of
from riskbrief.analysis.models import quantile_net
from riskbrief.analysis.settings import Settings
from riskbrief.analysis.tables import scalar
from riskbrief.analysis.walk_forward import periods_of, run_model
from riskbrief.report.building.fitter import CachingFitter

FITTER = CachingFitter(None)


def cut(prices, start=None, stop=None):
    return Prices(prices.dates[start:stop], prices.closes[start:stop])


def with_close(prices, index, factor):
    closes = list(prices.closes)
    closes[index] = round(closes[index] * factor, 2)
    return Prices(prices.dates, tuple(closes))


def without(prices, index):
    kept = [day for day in range(len(prices.dates)) if day != index % len(prices.dates)]
    return Prices(tuple(prices.dates[day] for day in kept), tuple(prices.closes[day] for day in kept))


def printed(prices, implied=None, *, settings=None, code="a", findings=None):
    """An edition whose numbers are the last row of the walk-forward, which the attribution itself never runs."""
    settings, market = settings or Settings(), market_of(prices, implied)
    forecast = run_model(quantile_net, market, periods_of(market.dates, quantile_net.REFIT), settings.study, FITTER)
    numbers = {name: scalar(column[-1]) for name, column in forecast.numbers.items()}
    return Previous(
        prices=prices, implied=implied, settings=settings, code=code, headline=numbers, findings=findings or {}
    )
