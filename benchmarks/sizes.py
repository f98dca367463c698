"""Inputs of other sizes than the one that the build was tuned on, and many series at once."""

from pathlib import Path
from tempfile import mkdtemp

import numpy as np
import pandas as pd

from benchmarks.processes import riskbrief

SERIES = 20


def invented_closes(path: Path, days: int, assets: int = 1, seed: int = 0) -> Path:
    """Fat-tailed returns whose volatility clusters."""
    rng = np.random.default_rng(seed)
    variance, returns = np.full(assets, 1e-4), []
    for shock in rng.standard_t(6, (days, assets)) * np.sqrt(4 / 6):
        returns.append(np.sqrt(variance) * shock)
        variance = 3e-6 + (0.02 + 0.13 * (shock < 0)) * returns[-1] ** 2 + 0.88 * variance
    dates = pd.bdate_range(end="2026-11-13", periods=days, name="Date")
    names = ["Close"] if assets == 1 else [f"A{index}" for index in range(assets)]
    pd.DataFrame(1000 * np.exp(np.cumsum(returns, axis=0)), dates, names).round(4).to_csv(path)
    return path


def many_series(scratch: Path) -> None:
    files = [invented_closes(scratch / f"S{index}.csv", 2600, seed=index + 1) for index in range(SERIES)]
    settings = scratch / "many.toml"
    settings.write_text("".join(f'[[series]]\nid = "{file.stem}"\nprices = "{file.name}"\n' for file in files))
    apart = sum(
        riskbrief(scratch / "apart", "build", "--prices", file, "--series", file.stem).seconds for file in files
    )
    together = riskbrief(scratch / "together", "build", "--config", settings)
    print(
        f"\n{SERIES} series in one run: {together.seconds:.1f} s and {together.megabytes:.0f} MB; one at a time: "
        f"{apart:.1f} s. Share: {together.seconds / apart:.2f} (target 0.60)"
    )


def other_sizes(data: Path, scratch: Path) -> None:
    decade, century = (invented_closes(scratch / f"{days}.csv", days) for days in (2600, 26000))
    cases: dict[str, tuple[object, ...]] = {
        "Five years": ("--prices", invented_closes(scratch / "five.csv", 1300)),
        "A decade": ("--prices", decade),
        "A century": ("--prices", century, "--start", "1900-01-01"),
        "Bitcoin": ("--prices", data / "fred/CBBTCUSD.csv"),
        "The demo, with its 20-stock panel": ("--demo",),
        "A decade with a 500-column panel": (
            *("--prices", decade, "--panel", invented_closes(scratch / "panel.csv", 2600, 500)),
        ),
    }
    print("\n| Input, empty cache | Numbers (s) | Whole build (s) | Peak MB |\n|---|--:|--:|--:|")
    for name, options in cases.items():
        numbers, whole = (
            riskbrief(Path(mkdtemp(dir=scratch)), "build", *options, "--formats", formats)
            for formats in ("json", "pdf,html")
        )
        print(f"| {name} | {numbers.seconds:.1f} | {whole.seconds:.1f} | {whole.megabytes:.0f} |", flush=True)
