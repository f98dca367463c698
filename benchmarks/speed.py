"""`make bench`: whole processes beside the two peers, then the stages of a build. Prints Markdown tables."""

import argparse
import datetime
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from benchmarks.processes import Cost, in_turns, riskbrief, run

USUAL, TEAR_SHEET = "usual_stack.py", "QuantStats tear sheet"
JSON = ("--formats", "json")
MANY_EDITIONS = 2500
BACKFILL = ("--from", "2025-11-14", "--to", "2026-11-12")  # 250 closes


def _pad_with_editions(store: Path) -> None:
    """Add earlier editions that hold a manifest only: more is never read of any but the last."""
    manifest = json.loads((store / "2026-11-12" / "manifest.json").read_text())
    for back in range(MANY_EDITIONS - 1):
        day = str(datetime.date(2026, 11, 11) - datetime.timedelta(back))
        (store / day).mkdir()
        (store / day / "manifest.json").write_text(json.dumps(manifest | {"date": day}, indent=2))


@dataclass(frozen=True)
class Bench:
    shared: Path
    scratch: Path

    @property
    def data(self) -> tuple[object, ...]:
        prices = self.shared / "data/sp500/SP500_2016-07-11_2026-11-25.csv"
        return ("--prices", prices, "--implied-vol", self.shared / "data/fred/VIXCLS.csv")

    def build(self, folder: Path, *options: str, day: str = "2026-11-13") -> Cost:
        return riskbrief(folder, "build", *self.data, "--as-of", day, *options)

    def prepare(self) -> None:
        self.build(self.scratch / "yesterday", day="2026-11-12")
        self.build(shutil.copytree(self.scratch / "yesterday", self.scratch / "today", symlinks=True))
        archive = shutil.copytree(self.scratch / "yesterday", self.scratch / "archive", symlinks=True)
        _pad_with_editions(archive / "editions" / "SP500")
        self.build(archive, day="2026-11-12")

    def peer(self, script: str, *arguments: str) -> Callable[[Path], Cost]:
        reference = self.shared / "data/sp500/SP500_2016-11-14_2026-11-13.csv"
        return lambda folder: run(
            [sys.executable, self.shared / "bench" / script, reference, *arguments], folder.parent
        )

    def next_day(self, start: str) -> Callable[[Path], Cost]:
        return lambda folder: self.build(shutil.copytree(self.scratch / start, folder, symlinks=True))

    def warm_call(self, folder: Path) -> Cost:
        """The seconds are those of one call, and the memory that of its process."""
        folder.mkdir()
        command = [sys.executable, Path(__file__).with_name("warm_call.py"), *self.data[1::2], "seconds"]
        process = run(command, folder, {"RISKBRIEF_CACHE": str(folder / "cache")})
        return Cost(float((folder / "seconds").read_text()), process.megabytes)

    def targets(self) -> list[tuple[str, Callable[[Path], Cost], float, str]]:
        """Each work, with the share of a peer's time that it may take."""
        today, archive = self.scratch / "today", self.scratch / "archive"
        return [
            ("All the numbers, empty cache", lambda folder: self.build(folder, *JSON), 0.15, USUAL),
            ("First build, empty cache", self.build, 0.30, USUAL),
            ("The next day's build", self.next_day("yesterday"), 1.0, TEAR_SHEET),
            (f"The same after {MANY_EDITIONS:,} editions", self.next_day("archive"), 1.0, TEAR_SHEET),
            ("Nothing changed", lambda _: self.build(today), 0.1, TEAR_SHEET),
            ("`--help`", lambda _: riskbrief(today, "--help"), 0.1, TEAR_SHEET),
            (f"`status` with {MANY_EDITIONS:,} editions", lambda _: riskbrief(archive, "status"), 0.1, TEAR_SHEET),
            ("Diff with causes, as text", lambda _: riskbrief(today, "diff"), 0.3, TEAR_SHEET),
            ("`riskbrief.analyse`, after a call for the day before", self.warm_call, 0.3, TEAR_SHEET),
        ]

    def compare(self, rounds: int) -> None:
        peers = {USUAL: self.peer("usual_stack.py"), TEAR_SHEET: self.peer("tear_sheet.py", "sheet.html")}
        costs = in_turns(peers | {name: work for name, work, *_ in self.targets()}, rounds)
        print("| Work | Seconds | Share of peer | Target | Peak MB |\n|---|--:|--:|---|--:|")
        for name in peers:
            print(f"| {name} | {costs[name].seconds:.2f} | | | {costs[name].megabytes:.0f} |")
        for name, _, target, peer in self.targets():
            cost, share = costs[name], costs[name].seconds / costs[peer].seconds
            verdict = f"{target:.2f} of {peer}: {'met' if share <= target else 'missed'}"
            print(f"| {name} | {cost.seconds:.2f} | {share:.3f} | {verdict} | {cost.megabytes:.0f} |")
        latest = self.scratch / "today/editions/SP500/latest"
        print("\n" + "; ".join(f"{each.name}: {each.stat().st_size / 1e6:.2f} MB" for each in latest.glob("report.*")))

    def stages(self) -> None:
        for title, start in (("First build", None), ("The next day's build", "yesterday")):
            cache = self.scratch / f"cache-{start}"
            if start:
                shutil.copytree(self.scratch / start / "cache", cache)
            print(f"\n{title}, stage by stage on one core:\n", flush=True)
            command = [sys.executable, "-m", "benchmarks.stages", self.scratch / "today/editions/SP500/latest", cache]
            subprocess.run(list(map(str, command)), check=True)

    def backfill(self) -> None:
        cost = riskbrief(self.scratch / "backfill", "backfill", *self.data, *BACKFILL, *JSON)
        days = len(list((self.scratch / "backfill/editions/SP500").glob("2*")))
        print(
            f"\nBackfill of {days} days as JSON: {cost.seconds / days:.2f} s a day (target 1), {cost.megabytes:.0f} MB"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"), help="folder with data/ and bench/")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", nargs="+", choices=["compare", "stages", "backfill", "sizes", "series"])
    options = parser.parse_args()
    shared = options.shared.resolve()
    if not (shared / "bench").is_dir():
        parser.error(f"{shared} lacks the market data and the peers; docs/benchmarks.md says what it must hold")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(shared, Path(scratch))
        bench.prepare()
        # Loaded late: this process's memory counts towards the peak of those that it starts.
        parts: dict[str, Callable[[], None]] = {
            "compare": lambda: bench.compare(options.rounds),
            "stages": bench.stages,
            "backfill": bench.backfill,
            "sizes": lambda: import_module("benchmarks.sizes").other_sizes(shared / "data", Path(scratch)),
            "series": lambda: import_module("benchmarks.sizes").many_series(Path(scratch)),
        }
        for name in options.only or parts:
            parts[name]()


if __name__ == "__main__":
    main()
