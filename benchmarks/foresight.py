"""How often the warning that a VaR knows its own day is raised: `python -m benchmarks.foresight`."""

from collections import Counter

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from benchmarks.size_and_power import QUANTILES, World, worlds
from riskbrief.analysis.arrays import Floats
from riskbrief.analysis.backtests.foresight import foresight
from riskbrief.analysis.measures import MAIN_VAR
from riskbrief.analysis.volatility.filters import RISKMETRICS_DECAY, smoothed
from riskbrief.report.formats import percent

WINDOW = 250
DAYS = (70, 250, 1000, 2500)


def cases(world: World, rng: np.random.Generator) -> dict[str, tuple[Floats, Floats]]:
    """Profit and loss with a VaR, for honest models and for those that know their day."""
    pnl, days = world.realized[WINDOW:-1], len(world.realized) - WINDOW - 1
    models = {
        "true VaR": QUANTILES[MAIN_VAR.name] * world.volatility[WINDOW:],
        "EWMA": 2.326 * np.sqrt(smoothed(world.realized**2, RISKMETRICS_DECAY))[WINDOW:-1],
        "historical": -np.quantile(sliding_window_view(world.realized[:-1], WINDOW), MAIN_VAR.level, axis=1),
    }
    traded, volatile = (np.exp(spread * rng.standard_normal(days)) for spread in (0.03, 0.3))
    ewma, historical = models["EWMA"], models["historical"]
    return {
        **{f"Honest: {name}": (pnl, var[:-1]) for name, var in models.items()},
        "Honest: historical, position moving 3% a day": (traded * pnl, traded * historical[:-1]),
        "Honest: EWMA, position moving 30% a day": (volatile * pnl, volatile * ewma[:-1]),
        **{f"A day early: {name}": (pnl, var[1:]) for name, var in models.items()},
        "A day early: EWMA, position moving 3% a day": (traded * pnl, traded * ewma[1:]),
        "A day early: historical, position moving 3% a day": (traded * pnl, traded * historical[1:]),
        "EWMA, raised to cover each exception": (pnl, np.maximum(ewma[:-1], -1.01 * pnl)),
        "A multiple of the day's move": (pnl, 1.5 * np.abs(pnl)),
    }


def warning_rates(days: int, count: int, seed: int) -> dict[str, float]:
    rng, warned = np.random.default_rng([seed, 1]), Counter[str]()
    for world in worlds(WINDOW + days + 1, count, seed):
        for name, (pnl, var) in cases(world, rng).items():
            warned[name] += foresight(pnl, var).suspect
    return {name: times / count for name, times in warned.items()}


def main(count: int = 1000) -> None:
    rates = [warning_rates(days, count, seed=days) for days in DAYS]
    print("| VaR |", " | ".join(f"{days:,} days" for days in DAYS), "|\n|---|" + "--:|" * len(DAYS))
    for name in rates[0]:
        print(f"| {name} |", " | ".join(percent(each[name]) for each in rates), "|")


if __name__ == "__main__":
    main()
