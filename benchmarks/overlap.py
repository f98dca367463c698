"""The size and power of the tests for overlapping outcomes: `python -m benchmarks.overlap`.

The market is GJR-GARCH with t errors, and the correct model knows it: its VaR comes from simulating that process.
"""

import numpy as np

from benchmarks.accuracy import markdown
from benchmarks.networks import monte_carlo_quantile, simulate
from riskbrief.analysis.backtests.coverage import Coverage
from riskbrief.analysis.backtests.overlap import overlapping_comparison, overlapping_coverage
from riskbrief.analysis.backtests.scores import pinball
from riskbrief.analysis.backtests.verdict import rejected
from riskbrief.report.formats import percent

LEVEL = 0.01
_VOLATILITIES = np.array([0.004, 0.007, 0.01, 0.015, 0.03, 0.1, 1])


def rejection_rates(days: int, forecasts: int, runs: int) -> dict[str, float]:
    """How often each test rejects at 5%. `power` is that of the coverage test against a VaR 30% too low.

    The comparison is between two equally good models, which err by the same slow noise with opposite signs.
    """
    rng = np.random.default_rng(0)
    returns, variances = np.array(list(simulate(1e-4, forecasts + days, runs, rng))).transpose(1, 2, 0)
    grid = [-monte_carlo_quantile(each**2, days, 100_000, rng) for each in _VOLATILITIES]
    var = np.interp(np.sqrt(variances[:, :forecasts]), _VOLATILITIES, grid)
    totals = returns.cumsum(axis=1)
    outcomes, kupiec = totals[:, days:] - totals[:, :-days], Coverage(forecasts, LEVEL)
    errors = np.exp(0.15 * np.repeat(rng.standard_normal((runs, forecasts // 25 + 1)), 25, axis=1)[:, :forecasts])
    tests = {
        "coverage": [overlapping_coverage(hits, LEVEL, days) for hits in outcomes < -var],
        "Kupiec": [kupiec.kupiec(hits) for hits in outcomes < -var],
        "comparison": [
            overlapping_comparison(one, other, days)
            for one, other in zip(
                pinball(outcomes, var * errors, LEVEL), pinball(outcomes, var / errors, LEVEL), strict=True
            )
        ],
        "power": [overlapping_coverage(hits, LEVEL, days) for hits in outcomes < -0.7 * var],
    }
    return {name: float(np.mean([rejected(each.p_value) for each in found])) for name, found in tests.items()}


def main() -> None:
    rows = [
        [str(days), f"{forecasts:,}", *map(percent, rejection_rates(days, forecasts, 2000).values())]
        for days in (5, 10, 20)
        for forecasts in (1000, 2250)
    ]
    header = ["Days", "Forecasts", "Coverage", "Kupiec, for contrast", "Comparison", "Coverage, VaR 30% too low"]
    print(markdown("Rejections at 5%", header, rows))


if __name__ == "__main__":
    main()
