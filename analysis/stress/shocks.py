"""Shocks that the user states. What is not shocked stays still, or follows by its recent relation to what is."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from riskbrief.analysis.arrays import Flags, Floats
from riskbrief.analysis.errors import InputError
from riskbrief.analysis.stress.portfolio import Outcome, Portfolio, unknown
from riskbrief.analysis.stress.recent import Changes, as_moves, recent_changes, share_estimated
from riskbrief.analysis.stress_settings import Scenario

# Shocks to things that have moved almost as one say nothing about their difference. Directions this weak are dropped.
WEAKEST_DIRECTION = 0.1


class Shock(NamedTuple):
    name: str
    instruments: Flags
    change: float  # a log return, or points of yield
    to_rate: bool = False


def shocked(portfolio: Portfolio, scenario: Scenario) -> Outcome:
    shocks = list(_shocks(portfolio, scenario))
    stated = np.full((2, len(portfolio.positions.values)), np.nan)  # prices, then rates
    for each in shocks:
        stated[int(each.to_rate), each.instruments] = each.change
    follows = scenario.others == "follow"
    others = _following(portfolio, shocks, stated) if follows else 0
    moves = as_moves(portfolio, Changes(*np.where(np.isnan(stated), others, stated)))
    return Outcome(
        kind=scenario.others,
        pnl=portfolio.pnl(moves),
        moves=moves,
        share_estimated=share_estimated(portfolio) if follows else 0.0,
        not_held=tuple(each.name for each in shocks if not (each.instruments & portfolio.at_risk).any()),
    )


def _shocks(portfolio: Portfolio, scenario: Scenario) -> Iterator[Shock]:
    """Groups come first, so that a shock to one of their instruments overrides them."""
    observed = portfolio.history.observed
    is_yield = observed.kinds == "yield"
    has_price = ~is_yield & (observed.kinds != "cash")
    groups = [name for name in scenario.yields if name in portfolio.known_groups and not _named(portfolio, name).any()]
    for name, size in scenario.groups.items():
        yield Shock(name, _members(portfolio, name, has_price, "price"), _log_return(size))
    for name in groups:
        yield Shock(name, _members(portfolio, name, is_yield, "yield"), scenario.yields[name])
    for name, size in scenario.shocks.items():
        yield Shock(name, _instruments(portfolio, name, has_price), _log_return(size))
    for name, size in scenario.yields.items():
        if name not in groups:
            yield Shock(name, _instruments(portfolio, name, is_yield), size)
    for name, size in scenario.currencies.items():
        yield Shock(name, _in_currency(portfolio, name), _log_return(size), to_rate=True)


def _named(portfolio: Portfolio, name: str) -> Flags:
    return np.array([name in (each.name, each.symbol) for each in portfolio.history.observed.instruments])


def _instruments(portfolio: Portfolio, name: str, among: Flags) -> Flags:
    named, observed = _named(portfolio, name), portfolio.history.observed
    if (named & among).any():
        return named & among
    if named.any():
        table = {"yield": "yields", "cash": "currencies, by its ISO code"}.get(observed.kinds[named][0], "shocks")
    elif name in portfolio.known_groups:
        table = "groups"
    elif any(each.currency == name for each in observed.instruments):
        table = "currencies"
    else:
        raise unknown("instrument", name, [each.name for each in observed.instruments])
    raise InputError(f"{name} belongs under {table}")


def _members(portfolio: Portfolio, group: str, among: Flags, noun: str) -> Flags:
    members = portfolio.in_group(group)
    if members.any() and not (members & among).any():
        raise InputError(f"the group {group} holds no {noun} to shock")
    return members & among


def _in_currency(portfolio: Portfolio, code: str) -> Flags:
    codes = [each.currency for each in portfolio.history.observed.instruments]
    if code == portfolio.book.currency:
        raise InputError(f"{code} is the reporting currency; shock the others against it")
    if code not in codes:
        raise unknown("currency", code, codes)
    return np.array([each == code for each in codes])


def _log_return(shock: float) -> float:
    return float(np.log(max(1 + shock, 1e-18)))  # a total loss has no logarithm


def _following(portfolio: Portfolio, shocks: list[Shock], stated: Floats) -> Floats:
    """Return the changes that a regression on the shocked things expects: prices and rates, by instruments."""
    sample = recent_changes(portfolio)
    shocks = [each for each in shocks if each.instruments.any()]
    if not shocks:
        return np.zeros_like(stated)
    # A group counts as one thing: the mean of its instruments.
    drivers = np.column_stack([sample[int(each.to_rate)][:, each.instruments].mean(axis=1) for each in shocks])
    sizes = np.array([stated[int(each.to_rate), each.instruments].mean() for each in shocks])
    lengths = np.linalg.norm(drivers, axis=0)
    lengths[lengths == 0] = np.inf  # nothing follows what has never moved
    weights = sizes / lengths @ np.linalg.pinv(drivers / lengths, rcond=WEAKEST_DIRECTION)
    return np.stack([weights @ each for each in sample])
