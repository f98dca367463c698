"""The scenarios of an edition: the user's own, then the built-in ones."""

from collections.abc import Callable, Iterable
from datetime import date
from functools import partial

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.stress.past import episode, worst_run
from riskbrief.analysis.stress.portfolio import Outcome, Portfolio
from riskbrief.analysis.stress.recent import correlations_fail
from riskbrief.analysis.stress.shocks import shocked
from riskbrief.analysis.stress_settings import Scenario

Test = Callable[[Portfolio], Outcome]

EPISODES = {
    "Crisis of 2008": (date(2008, 9, 12), date(2009, 3, 9)),
    "March 2020": (date(2020, 2, 19), date(2020, 3, 23)),
    "Rebound of 2020": (date(2020, 3, 23), date(2020, 6, 8)),  # the stress of a short position
    "Rate rise of 2022": (date(2022, 1, 3), date(2022, 10, 12)),
    "April 2025": (date(2025, 4, 2), date(2025, 4, 8)),
}
WORST_RUNS = {"Worst day": 1, "Worst 5 days": 5, "Worst 20 days": 20}
CORRELATIONS_FAIL = "Correlations fail"


def tests_of(own: Iterable[Scenario]) -> dict[str, Test]:
    """Return each scenario by name, without the reverse tests. The user's own replaces a built-in one of its name."""
    built_in: dict[str, Test] = {
        name: partial(episode, start=start, end=end) for name, (start, end) in EPISODES.items()
    }
    built_in |= {name: partial(worst_run, length=length) for name, length in WORST_RUNS.items()}
    built_in[CORRELATIONS_FAIL] = correlations_fail
    tests: dict[str, Test] = {each.name: partial(_own, scenario=each) for each in own if each.loss is None}
    return tests | {name: test for name, test in built_in.items() if name not in tests}


def outcomes_of(portfolio: Portfolio, own: Iterable[Scenario]) -> dict[str, Outcome]:
    """Run the scenarios. A built-in one is left out if it had not yet happened, or if there is nothing to correlate."""
    own = list(own)
    left_out = {name for name, (_, end) in EPISODES.items() if end > portfolio.book.dates[portfolio.day]}
    left_out |= {CORRELATIONS_FAIL} if portfolio.at_risk.sum() < 2 else set()
    left_out -= {each.name for each in own}
    return {name: test(portfolio) for name, test in tests_of(own).items() if name not in left_out}


def worst_of(outcomes: dict[str, Outcome]) -> str:
    """Name the scenario with the lowest profit. The worst day always has a result."""
    return min((name for name, each in outcomes.items() if each.pnl is not None), key=lambda name: outcomes[name].total)


def _own(portfolio: Portfolio, scenario: Scenario) -> Outcome:
    if scenario.start and scenario.end:
        return episode(portfolio, scenario.start, scenario.end)
    try:
        return shocked(portfolio, scenario)
    except InputError as error:
        raise InputError(f"the scenario {scenario.name!r}: {error}") from None
