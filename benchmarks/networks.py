"""Measure the networks: `OPENBLAS_NUM_THREADS=1 python -m benchmarks.networks`, with the `demo` extra installed.

The panel's unseen years were not used to design them. Keep it so: docs/methods/networks.md names the data to tune on.
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Any

import numpy as np

from benchmarks.accuracy import last_ten_years, markdown
from riskbrief.analysis.arrays import Floats
from riskbrief.analysis.context import Context
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.inputs import Inputs
from riskbrief.analysis.network import monotone, recipe
from riskbrief.analysis.network.curves import position
from riskbrief.analysis.network.ensemble import DESIGNS, Ensemble, trained
from riskbrief.analysis.network.panel import split_panel
from riskbrief.analysis.network.rows import Rows, examples_of, pooled, rows_of
from riskbrief.analysis.network.scoring import Sample, panel_sample
from riskbrief.analysis.network.study import HORIZONS
from riskbrief.analysis.walk_forward import model_named, periods_of, run_model
from riskbrief.report.building.fitter import CachingFitter
from riskbrief.report.formats import number, percent
from riskbrief.report.sources.demo import PANEL_SOURCE, demo_panel

SEEDS = 5
ASSETS, DAYS = 20, 3250  # as many rows as the demo panel
STATES, TRUE_PATHS = 40, 400_000
PATH_COUNTS: list[int] = [round(25 * 2 ** (step / 2)) for step in range(21)]


def _score_row(label: str, scores: dict[str, Any]) -> list[str]:
    skills = [percent(scores[name], sign=True) for name in ("skill_1", "skill_5")]
    return [label, *skills, *(percent(scores[name], 2) for name in ("hit_rate_1", "hit_rate_5", "crossing_share"))]


def targets_table(sample: Sample) -> str:
    scores = sample.scores("quantile_net")
    rows = [
        ("Skill at 1% of at least 16%", percent(scores["skill_1"]), scores["skill_1"] >= 0.16),
        ("Skill at 5% of at least 11%", percent(scores["skill_5"]), scores["skill_5"] >= 0.11),
        ("1% hit rate from 0.7% to 1.4%", percent(scores["hit_rate_1"], 2), 0.007 <= scores["hit_rate_1"] <= 0.014),
        ("No crossing quantiles", percent(scores["crossing_share"]), scores["crossing_share"] == 0),
    ]
    cells = [[target, measured, "met" if met else "**missed**"] for target, measured, met in rows]
    return markdown("Targets of `quantile_net` on the demo panel", ["Target", "Measured", "Result"], cells)


def panel_tables() -> Iterator[str]:
    split = split_panel(demo_panel(), HORIZONS)
    (improved,) = trained(monotone, split.training[:1], seed=0, fitter=Fitter())
    (recipes,) = trained(recipe, split.training[:1], seed=0, fitter=Fitter(), seeds=SEEDS)
    first, *others = (replace(recipes, fits=[fit]) for fit in recipes.fits)
    further = {f"cluster_net, further seed {index}": each for index, each in enumerate(others, 1)}
    sample = panel_sample(split, {"cluster_net": first, **further, "quantile_net": improved})
    header = ["Model", "Skill at 1%", "Skill at 5%", "Hits at 1%", "Hits at 5%", "Crossing"]
    rows = [_score_row(model, sample.scores(model)) for model in sample.forecasts]
    yield markdown(f"Demo panel, {len(sample.outcomes):,} unseen rows", header, rows)
    yield targets_table(sample)


def simulate(variance: float, days: int, paths: int, rng: np.random.Generator) -> Iterator[tuple[Floats, Floats]]:
    """GJR-GARCH with t errors: each day's returns, and the next day's variances."""
    variances = np.full(paths, variance)
    for _ in range(days):
        returns = np.sqrt(variances * 4 / 6) * rng.standard_t(6, paths)
        variances = 3e-6 + (0.02 + 0.15 * (returns < 0)) * returns**2 + 0.88 * variances
        yield returns, variances


def monte_carlo_quantile(variance: float, days: int, paths: int, rng: np.random.Generator) -> float:
    total = sum(returns for returns, _ in simulate(variance, days, paths, rng))
    return float(np.quantile(total, 0.01, method="median_unbiased"))


def relative_error(estimates: Floats, truth: Floats) -> float:
    return float(np.sqrt(np.mean((estimates / truth - 1) ** 2)))


def paths_to_match(error: float, variances: Floats, days: int, truth: Floats, rng: np.random.Generator) -> int:
    """The first of PATH_COUNTS at which Monte Carlo's error is no larger."""
    for paths in PATH_COUNTS:
        repeats = [[monte_carlo_quantile(each, days, paths, rng) for each in variances] for _ in range(10)]
        if relative_error(np.array(repeats), truth) <= error:
            return paths
    raise ValueError(f"{PATH_COUNTS[-1]} paths do not reach an error of {error}")


def microseconds(task: Callable[[], object], repeats: int = 200) -> float:
    start = time.process_time()
    for _ in range(repeats):
        task()
    return 1e6 * (time.process_time() - start) / repeats


def _race(network: Ensemble, rows: Rows, variances: Floats, rng: np.random.Generator) -> list[str]:
    days, chosen = network.horizon, np.linspace(250, len(rows) - 1, STATES).astype(np.int64)
    truth = np.array([monte_carlo_quantile(each, days, TRUE_PATHS, rng) for each in variances[chosen]])
    error = relative_error(network.quantiles(rows[chosen])[:, position(0.01)], truth)
    paths = paths_to_match(error, variances[chosen], days, truth, rng)
    times = [
        microseconds(partial(monte_carlo_quantile, variances[-1], days, paths, rng)),
        microseconds(partial(network.quantiles, rows[-1:])),
        microseconds(partial(network.quantiles, rows[-1000:]), 20) / 1000,
    ]
    return [network.design.LABEL, str(days), percent(error), number(paths), *map(number, times)]


def monte_carlo_table() -> str:
    """Monte Carlo is given the true process. The networks learn it from simulated assets, and answer for another."""
    rng = np.random.default_rng(0)
    returns, variances = np.array(list(simulate(1e-4, DAYS, ASSETS + 1, rng))).transpose(1, 2, 0)
    training = [pooled(each) for each in zip(*(examples_of(asset, (1, 10)) for asset in returns[:-1]), strict=True)]
    networks = [*trained(monotone, training, seed=0, fitter=Fitter())]
    networks += trained(recipe, training, seed=0, fitter=Fitter())
    rows = [_race(network, rows_of(returns[-1]), variances[-1], rng) for network in networks]
    header = ["Network", "Days", "Error", "Equal paths", "Monte Carlo (µs)", "Network, alone (µs)", "In a batch (µs)"]
    return markdown("Time for one 99% VaR, at equal accuracy", header, rows)


def seconds_added(inputs: Inputs, fitter: Fitter) -> float:
    """Both networks' walk-forward and their chapter. The other models run in between, off the clock."""
    context, start = Context(inputs, fitter), time.process_time()
    for name in DESIGNS:
        run_model(model_named(name), context.market, periods_of(context.market.dates, "year"), context.study, fitter)
    walked = time.process_time()
    _ = context.forecasts
    resumed = time.process_time()
    context.chapter("network")
    return time.process_time() - resumed + walked - start


def build_table() -> str:
    panel = demo_panel()
    prices = last_ten_years(panel.dates, next(iter(panel.closes.values())))
    tomorrow, rows = prices.dates[-1] + timedelta(1), []
    for label, pool in (("Ten years of one series", None), ("The same, with the demo panel", panel)):
        inputs = Inputs(series="DEMO", source=PANEL_SOURCE, prices=prices, target_date=tomorrow, panel=pool)
        fitter = CachingFitter(cache=None)  # it remembers its fits
        rows.append([label, *(number(seconds_added(inputs, fitter), 2) for _ in range(2))])
    return markdown("CPU time that the networks add to a build", ["Input", "First build (s)", "Fits known (s)"], rows)


def main() -> None:
    for text in (*panel_tables(), build_table(), monte_carlo_table()):
        print(text)


if __name__ == "__main__":
    main()
