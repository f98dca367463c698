"""How often each backtest rejects a correct model, and wrong ones: `python -m benchmarks.size_and_power`.

Returns follow a GJR-GARCH process with t errors, so the true VaR reacts to past hits, as a real one does.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import stats

from riskbrief.analysis.arrays import Floats
from riskbrief.analysis.backtests import comparison
from riskbrief.analysis.backtests.battery import Battery
from riskbrief.analysis.backtests.scores import pinball
from riskbrief.analysis.backtests.verdict import rejected
from riskbrief.analysis.measures import MAIN_ES, MAIN_VAR, VAR_UNDER_ES, VARS
from riskbrief.analysis.scored import Scored
from riskbrief.report.formats import percent

DEGREES = 5
UNIT_VARIANCE = np.sqrt((DEGREES - 2) / DEGREES)
QUANTILES = {var.name: -UNIT_VARIANCE * stats.t.ppf(var.level, DEGREES) for var in VARS}
TAIL_MEAN = -UNIT_VARIANCE * stats.t.expect(args=(DEGREES,), ub=stats.t.ppf(MAIN_ES.level, DEGREES), conditional=True)
WARM_UP = 250


@dataclass(frozen=True)
class World:
    realized: Floats
    volatility: Floats  # the truth


def worlds(days: int, count: int, seed: int) -> Iterator[World]:
    shocks = UNIT_VARIANCE * np.random.default_rng(seed).standard_t(DEGREES, (WARM_UP + days, count))
    variances = [np.full(count, 1e-4)]
    for shock in shocks:
        variances.append(2.5e-6 + ((0.02 + 0.15 * (shock < 0)) * shock**2 + 0.88) * variances[-1])
    for shock, volatility in zip(shocks[WARM_UP:].T, np.sqrt(variances[WARM_UP:]).T, strict=True):
        yield World(shock * volatility[:-1], volatility[:-1])


def forecast_of(world: World, volatility: Floats) -> Scored:
    numbers = {name: size * volatility for name, size in (QUANTILES | {MAIN_ES.name: TAIL_MEAN}).items()}
    return Scored(np.arange(len(volatility)).astype("datetime64[D]"), world.realized, numbers)


def models(world: World) -> dict[str, Scored]:
    return {
        "correct": forecast_of(world, world.volatility),
        "25% too low": forecast_of(world, 0.75 * world.volatility),
        "constant": forecast_of(world, np.full_like(world.volatility, world.realized.std())),
    }


def backtest_rejections(days: int, count: int, seed: int = 1) -> dict[str, dict[str, float]]:
    """The share of worlds in which each test of the 99% VaR and of the ES rejects each model."""
    var_tests, es_tests = Battery(days, MAIN_VAR, seed + 1), Battery(days, VAR_UNDER_ES, seed + 1)
    shares: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for world in worlds(days, count, seed):
        for name, forecast in models(world).items():
            for _, test, verdict in (
                *var_tests.run(forecast),
                *(each for each in es_tests.run(forecast) if each[0] == MAIN_ES),
            ):
                shares[test][name] += rejected(verdict.p_value) / count
    return shares


def comparison_rejections(days: int, count: int, seed: int = 1) -> dict[str, dict[str, float]]:
    """The share of worlds in which a model is told from four rivals. Each of them misjudges volatility by about 20%.

    The "correct" model errs just as they do, so it is their equal; the others are worse.
    """
    rng = np.random.default_rng(seed + 1)
    shares: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for world in worlds(days, count, seed):
        errors = np.exp(0.2 * rng.standard_normal((5, days)))
        rivals = [_loss(world, models(world)["correct"], error) for error in errors[1:]]
        for name, forecast in models(world).items():
            own = _loss(world, forecast, errors[0])
            set_p = comparison.confidence_set_p_values(np.array([own, *rivals]), seed)[0]
            shares["diebold_mariano"][name] += rejected(comparison.diebold_mariano(own, rivals[0]).p_value) / count
            shares["confidence_set"][name] += (set_p < 1 - comparison.SET_CONFIDENCE) / count
    return shares


def _loss(world: World, forecast: Scored, error: Floats) -> Floats:
    losses = [pinball(world.realized, error * forecast[var], var.level) for var in VARS]
    return np.asarray(np.mean(losses, axis=0))


def main() -> None:
    for days in (250, 1500):
        print(f"\nRejections in {days} days")
        for test, shares in (backtest_rejections(days, 2000) | comparison_rejections(days, 1000)).items():
            print(f"{test:22}", *(f"{name} {percent(share):>6}" for name, share in shares.items()), sep="   ")


if __name__ == "__main__":
    main()
