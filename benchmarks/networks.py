"""Measure the networks: `OPENBLAS_NUM_THREADS=1 python -m benchmarks.networks`, with the `demo` extra installed.

The panel's unseen years were not used to design them. Keep it so: docs/methods/networks.md names the data to tune on.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from benchmarks.accuracy import markdown
from riskbrief.analysis.arrays import Arrays, Floats, Ints
from riskbrief.analysis.fits import FIT_DAYS, Period
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.network import recipe
from riskbrief.analysis.network.fitting import trained
from riskbrief.analysis.network.panel import split_panel
from riskbrief.analysis.network.rows import examples_of, lags_of, pooled
from riskbrief.analysis.network.scoring import panel_sample
from riskbrief.analysis.network.study import HORIZONS, questions_on, unseen_questions
from riskbrief.analysis.pooled.history import History
from riskbrief.analysis.pooled.predict import FIRST_DAY, Questions, at_last_close, over_periods
from riskbrief.analysis.volatility.curves import position
from riskbrief.analysis.walk_forward import periods_of
from riskbrief.report.formats import number, percent
from riskbrief.report.sources.demo import demo_panel

SEEDS = 5
ASSETS, DAYS = 20, 3250  # as many rows as the demo panel
STATES, TRUE_PATHS = 40, 400_000
PATH_COUNTS: list[int] = [round(25 * 2 ** (step / 2)) for step in range(21)]


def _score_row(label: str, scores: dict[str, Any]) -> list[str]:
    skills = [percent(scores[name], sign=True) for name in ("skill_1", "skill_5")]
    return [label, *skills, *(percent(scores[name], 2) for name in ("hit_rate_1", "hit_rate_5", "crossing_share"))]


def panel_table() -> str:
    split = split_panel(demo_panel(), HORIZONS)
    fits = trained(split.training[:1], seed=0, fitter=Fitter(), seeds=SEEDS)
    curves = {f"cluster_net, seed {seed}": recipe.quantiles(fit, split.unseen.lags) for seed, fit in enumerate(fits)}
    sample = panel_sample(split, curves | {"quantile_net": unseen_questions(split).curves().values})
    header = ["Model", "Skill at 1%", "Skill at 5%", "Hits at 1%", "Hits at 5%", "Crossing"]
    rows = [_score_row(model, sample.scores(model)) for model in sample.forecasts]
    return markdown(f"Demo panel, {len(sample.outcomes):,} unseen rows", header, rows)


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


def _race(ask: Callable[[Ints], Floats], days: int, variances: Floats, rng: np.random.Generator) -> list[str]:
    """`ask` gives a network's curves on some days of the last asset."""
    chosen, latest = np.linspace(250, DAYS - 1, STATES).astype(np.int64), np.arange(DAYS - 1000, DAYS)
    truth = np.array([monte_carlo_quantile(each, days, TRUE_PATHS, rng) for each in variances[chosen]])
    error = relative_error(ask(chosen)[:, position(0.01)], truth)
    paths = paths_to_match(error, variances[chosen], days, truth, rng)
    times = [
        microseconds(partial(monte_carlo_quantile, variances[-1], days, paths, rng)),
        microseconds(partial(ask, latest[-1:])),
        microseconds(partial(ask, latest), 20) / 1000,
    ]
    return [str(days), percent(error), number(paths), *map(number, times)]


def _ask_pooled(returns: Floats, horizon: int, days: Ints) -> Floats:
    return questions_on(returns, days).curves(horizon).values


def _ask_cluster(fit: Arrays, lags: Floats, days: Ints) -> Floats:
    return recipe.quantiles(fit, lags[days])


def monte_carlo_table() -> str:
    """Monte Carlo is given the true process, and the cluster network learns it. The pooled network never saw it."""
    rng = np.random.default_rng(0)
    returns, variances = np.array(list(simulate(1e-4, DAYS, ASSETS + 1, rng))).transpose(1, 2, 0)
    training = [pooled(each) for each in zip(*(examples_of(asset, (1, 10)) for asset in returns[:-1]), strict=True)]
    rows = []
    for days, fit in zip((1, 10), trained(training, seed=0, fitter=Fitter()), strict=True):
        asks = {
            "quantile_net": partial(_ask_pooled, returns[-1], days),
            "cluster_net": partial(_ask_cluster, fit, lags_of(returns[-1])),
        }
        rows += [[f"`{name}`", *_race(ask, days, variances[-1], rng)] for name, ask in asks.items()]
    header = ["Network", "Days", "Error", "Equal paths", "Monte Carlo (µs)", "Network, alone (µs)", "In a batch (µs)"]
    return markdown("Time for one 99% VaR, at equal accuracy", header, rows)


def speed_table() -> str:
    returns = np.random.default_rng(0).standard_t(5, (500, 2500)) / 100
    dates = np.busday_offset(np.datetime64("2016-01-04"), np.arange(2500), roll="forward")
    periods = [Period(FIRST_DAY, FIRST_DAY, FIT_DAYS - 1), *periods_of(dates, "month")]

    def all_horizons(asked: Questions) -> None:
        for days in (1, 5, 10, 20):
            asked.curves(days)

    tasks: dict[str, Callable[[], None]] = {
        "Every day of ten years": lambda: all_horizons(over_periods(History(returns[0]), periods)),
        "The last day": lambda: all_horizons(at_last_close(returns[:1, -FIT_DAYS:])),
        "The last day of 500 series": lambda: all_horizons(at_last_close(returns[:, -FIT_DAYS:])),
    }
    rows = [[label, number(microseconds(task, 10) / 1000, 1)] for label, task in tasks.items()]
    return markdown("CPU time of `quantile_net` at four horizons", ["Asked about", "Milliseconds"], rows)


def main() -> None:
    print(panel_table(), speed_table(), monte_carlo_table(), sep="\n")


if __name__ == "__main__":
    main()
