"""What a book or a single series held at each close, as far as that is known."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import fields, replace
from functools import cache

import numpy as np
from msgspec import structs

from riskbrief.analysis.book.context import BookContext, net_asset_value
from riskbrief.analysis.book.risk import stream_of
from riskbrief.analysis.book.valuation import Positions
from riskbrief.analysis.context import Context
from riskbrief.analysis.limits.exposure import Exposure
from riskbrief.analysis.market import Market
from riskbrief.analysis.measures import Measure
from riskbrief.analysis.stress.portfolio import Portfolio
from riskbrief.analysis.tomorrow import last_losses
from riskbrief.analysis.walk_forward import FEWEST_RETURNS

# Given a day of the portfolio's history and the size on record for it, it returns what was held, or None if unknown.
HeldOn = Callable[[int, float], Exposure | None]


def held_on(context: Context, today: Portfolio) -> HeldOn:
    return cache(_book(context, today) if isinstance(context, BookContext) else _series(context, today))


def size_today(context: Context) -> float:
    return context.nav if isinstance(context, BookContext) else context.inputs.settings.report.position or np.nan


def book_exposure(context: BookContext, portfolio: Portfolio, nav: float) -> Exposure:
    def risk(positions: Positions, measure: Measure) -> float:
        stream = stream_of(context.history, positions, slice(context.window.start, portfolio.day + 1))
        return float(stream.scale.money(_last_loss(context, Market(stream.dates, stream.returns), measure)))

    return Exposure(portfolio, nav, nav, risk, context.inputs.settings.stress)


def _last_loss(context: Context, market: Market, measure: Measure) -> float:
    """Return what page one's model forecasts at the market's last close, as a log return."""
    return float(last_losses(market, [measure], context.inputs.settings, context.fitter)[0])


def _book(context: BookContext, today: Portfolio) -> HeldOn:
    book = context.book
    starts = [each.date for each in book.snapshots]

    def on(day: int, stated_nav: float) -> Exposure | None:
        if day == context.last:
            return book_exposure(context, today, context.nav)
        if (positions := context.as_held.positions.get(day)) is None:
            return None
        snapshot = book.snapshots[max(bisect_right(starts, book.dates[day]) - 1, 0)]
        nav = stated_nav if book.nav else net_asset_value(positions, snapshot)
        return book_exposure(context, replace(today, positions=positions, day=day, held=snapshot.positions), nav)

    return on


def _series(context: Context, today: Portfolio) -> HeldOn:
    inputs = context.inputs

    @cache
    def holding(position: float) -> Context:
        report = structs.replace(inputs.settings.report, position=position)
        return Context(structs.replace(inputs, settings=structs.replace(inputs.settings, report=report)))

    def on(day: int, position: float) -> Exposure | None:
        then = holding(position)
        returns = len(then.market.dates) - (today.day - day)
        if returns < FEWEST_RETURNS:
            return None

        def risk(_: Positions, measure: Measure) -> float:
            return then.in_money(_last_loss(context, _first_days(then.market, returns), measure))

        portfolio = replace(today, positions=today.positions.with_values(np.array([position])), day=day)
        return Exposure(portfolio, position, abs(position), risk, inputs.settings.stress)

    return on


def _first_days(market: Market, count: int) -> Market:
    columns = {field.name: getattr(market, field.name) for field in fields(market)}
    return replace(market, **{name: x[:count] for name, x in columns.items() if isinstance(x, np.ndarray)})
