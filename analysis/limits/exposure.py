"""Measure what is held at one close against a limit. Every use of a limit is computed here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import structs

from riskbrief.analysis.book.valuation import Positions
from riskbrief.analysis.errors import InputError
from riskbrief.analysis.holdings import Snapshot
from riskbrief.analysis.measures import MAIN_VAR, ONE_DAY, Measure
from riskbrief.analysis.settings import Settings
from riskbrief.analysis.stress.portfolio import Portfolio, unknown
from riskbrief.analysis.stress.scenarios import outcomes_of, tests_of, worst_of
from riskbrief.analysis.stress_settings import REPORT_LIMIT, WORST_SCENARIO, Limit, Scenario, is_breach
from riskbrief.analysis.tables import rounded


def measure_of(limit: Limit) -> Measure | None:
    """Return the VaR or ES that is limited, or None for a limit on something else."""
    return next((each._replace(days=limit.days) for each in ONE_DAY if each.name == limit.measure), None)


def limits_of(settings: Settings) -> list[Limit]:
    """Return every limit, with `report.limit` as the first."""
    report = settings.report
    first = Limit(name=REPORT_LIMIT, measure=MAIN_VAR.name, money=report.limit, warning=report.limit_warning)
    return [*([first] if report.limit else []), *settings.limit]


class Reading(NamedTuple):
    """Both are money, and NaN if they cannot be measured."""

    amount: float
    allowed: float

    @property
    def use(self) -> float | None:
        """Rounded as the results are, so that a stored use always gives the same verdict."""
        use = self.amount / self.allowed if self.allowed > 0 else np.nan
        return None if np.isnan(use) else float(rounded(np.array(use)))

    def state(self, warning: float) -> str:
        if self.use is None:
            return "not measured"
        return "breached" if is_breach(self.use) else "warning" if self.use >= warning else "within"


@dataclass(frozen=True)
class Exposure:
    portfolio: Portfolio
    size: float  # the net asset value of a book, or the position of a single series
    nav: float
    risk: Callable[[Positions, Measure], float]  # the forecast in money for any positions at this close
    scenarios: Sequence[Scenario]

    def reading(self, limit: Limit, level: float | None = None) -> Reading:
        """`level` replaces the limit's own, for a day on which another was in force."""
        try:
            positions = self.portfolio.positions
            if limit.group:
                positions = positions.with_values(positions.values * self.portfolio.in_group(limit.group))
            base = 1.0 if limit.money else self.nav
            if limit.multiple and self.nav > 0:
                base = self._amount(limit, self._reference(limit))
            return Reading(self._amount(limit, positions), (level or limit.level) * base)
        except InputError as error:
            raise InputError(f"the limit {limit.name!r}: {error}") from None

    @cached_property
    def day_pnl(self) -> float:
        portfolio = self.portfolio
        return float(np.nansum(portfolio.pnl(portfolio.history.moves(portfolio.day - 1, portfolio.day))))

    def _amount(self, limit: Limit, positions: Positions) -> float:
        if limit.stress:
            return self._stress_loss(limit.stress, replace(self.portfolio, positions=positions))
        if measure := measure_of(limit):
            return self.risk(positions, measure) if positions.gross else 0.0
        return abs(positions.net) if limit.measure == "net" else positions.gross

    def _stress_loss(self, name: str, portfolio: Portfolio) -> float:
        tests = tests_of(self.scenarios)
        if name in tests:
            outcome = tests[name](portfolio)
        elif name == WORST_SCENARIO:
            outcomes = outcomes_of(portfolio, self.scenarios)
            outcome = outcomes[worst_of(outcomes)]
        else:
            raise unknown("scenario", name, [*tests, WORST_SCENARIO])
        return float(np.maximum(-outcome.total, 0))

    def _reference(self, limit: Limit) -> Positions:
        book, day = self.portfolio.book, self.portfolio.day
        known = (*book.watched, *book.today.positions)
        by_name = {each.symbol: each for each in known} | {each.instrument: each for each in known}
        if absent := sorted(limit.reference.keys() - by_name.keys()):
            raise unknown("instrument", absent[0], by_name)
        positions = tuple(
            structs.replace(by_name[name], value=weight * self.nav) for name, weight in limit.reference.items()
        )
        return self.portfolio.history.positions(Snapshot(book.dates[day], positions), day)
