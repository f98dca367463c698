"""`make bench`: whole processes beside the two peers, sizes on disk, and the stages of a build. Prints Markdown."""

import argparse
import csv
import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.processes import Cost, in_turns, riskbrief, run

USUAL, QUANTSTATS = "The usual libraries", "QuantStats"
YESTERDAY, TODAY = "2026-11-12", "2026-11-13"
JSON, BRIEF = ("--formats", "json"), ("--formats", "brief")
MANY_EDITIONS = 2500
MANIFEST, INPUTS = "manifest.json", "inputs/inputs.json"
BACKFILL = ("--from", "2026-10-16", "--to", YESTERDAY)  # 20 closes
STRESS_LIMIT = '[[limit]]\nname = "Stress loss"\nstress = "worst"\nshare_of_nav = 0.35\n'

Work = Callable[[Path], Cost]  # given a folder that does not exist yet


class Row(NamedTuple):
    name: str
    work: Work
    goal: float | None = None  # as a share of the peer's time
    peer: str = QUANTSTATS


def _pad_with_editions(store: Path) -> None:
    """Give the last edition the record of a forecast issued on each earlier close, and those closes a manifest each.

    A daily run reads no more than that of any edition but the last.
    """
    last = store / YESTERDAY
    manifest, inputs = (json.loads((last / name).read_text()) for name in (MANIFEST, INPUTS))
    closes = list(pairwise(inputs["prices"]["dates"]))[1 - MANY_EDITIONS :]
    with (last / "tables/forecasts.csv").open() as file:
        forecasts = {row["date"]: row for row in csv.DictReader(file) if row["model"] == "headline"}
    for day, target in closes:
        dates = {"date": day, "target_date": target}
        forecast = forecasts.get(day, forecasts[min(forecasts)])
        numbers = {name: float(forecast[name]) for name in ("var_99", "var_975", "var_95", "es_975", "p_loss")}
        inputs["issued"].append(dates | numbers | {"loss_threshold": inputs["settings"]["study"]["loss_threshold"]})
        (store / day).mkdir()
        (store / day / MANIFEST).write_text(json.dumps(manifest | dates, indent=2))
    (last / INPUTS).write_text(json.dumps(inputs))
    manifest["files"][INPUTS] = hashlib.sha256((last / INPUTS).read_bytes()).hexdigest()
    (last / MANIFEST).write_text(json.dumps(manifest, indent=2))


def _megabytes(path: Path) -> float:
    return sum(each.stat().st_size for each in (path, *path.rglob("*")) if each.is_file()) / 1e6


@dataclass(frozen=True)
class Bench:
    shared: Path
    scratch: Path

    @property
    def data(self) -> tuple[object, ...]:
        prices = self.shared / "data/sp500/SP500_2016-07-11_2026-11-25.csv"
        return ("--prices", prices, "--implied-vol", self.shared / "data/fred/VIXCLS.csv")

    @property
    def invented(self) -> Path:
        return self.scratch / "invented"

    def copy(self, start: str, folder: Path) -> Path:
        return shutil.copytree(self.scratch / start, folder, symlinks=True)

    def build(self, folder: Path, *options: str, day: str = TODAY) -> Cost:
        return riskbrief(folder, "build", *self.data, "--as-of", day, *options)

    def book(self, folder: Path, files: str | None, *options: object, holdings: object = "holdings.csv") -> Cost:
        """Build from the folder's prices and holdings, after overwriting them with `files`, as a fund would."""
        if files:
            shutil.copytree(self.invented / files, folder, dirs_exist_ok=True)
        data = ("--holdings", holdings, "--prices", "prices.csv", "--currency", "USD", "--series", "BOOK")
        return riskbrief(folder, "build", *data, *options)

    def prepare(self, seed: int) -> None:
        # In a process of its own, since this one's memory counts towards the peak of those that it starts.
        run([sys.executable, "-m", "benchmarks.invented", self.invented, seed], Path.cwd())
        self.build(self.scratch / "yesterday", day=YESTERDAY)
        for day in ("2026-11-11", YESTERDAY):  # a series' first brief lacks a part that all later ones have
            self.build(self.scratch / "brief", *BRIEF, day=day)
        self.build(self.copy("yesterday", self.scratch / "today"))
        _pad_with_editions(self.copy("yesterday", self.scratch / "archive") / "editions/SP500")
        self.build(self.scratch / "archive", day=YESTERDAY)
        for size in (20, 500):
            self.book(self.scratch / f"{size}-yesterday", f"{size}-yesterday")
        self.book(self.copy("500-yesterday", self.scratch / "500-today"), "500-today")

    def peer(self, script: str, *arguments: str) -> Work:
        reference = self.shared / "data/sp500/SP500_2016-11-14_2026-11-13.csv"
        return lambda folder: run(
            [sys.executable, self.shared / "bench" / script, reference, *arguments], folder.parent
        )

    def next_day(self, start: str, *options: str) -> Work:
        return lambda folder: self.build(self.copy(start, folder), *options)

    def next_day_of_book(self, size: int) -> Work:
        return lambda folder: self.book(self.copy(f"{size}-yesterday", folder), f"{size}-today")

    def warm_call(self, folder: Path) -> Cost:
        """The seconds are those of one call, and the memory that of its process."""
        folder.mkdir()
        command = [sys.executable, Path(__file__).with_name("warm_call.py"), *self.data[1::2], "seconds"]
        process = run(command, folder, {"RISKBRIEF_CACHE": str(folder / "cache")})
        seconds, cpu_seconds = map(float, (folder / "seconds").read_text().split())
        return Cost(seconds, cpu_seconds, process.megabytes)

    def rows(self) -> list[Row]:
        today, archive, book = (self.scratch / name for name in ("today", "archive", "500-today"))
        many = f"{MANY_EDITIONS:,} editions"
        return [
            Row(USUAL, self.peer("usual_stack.py"), peer=USUAL),
            Row("One series: all the numbers, empty cache", lambda folder: self.build(folder, *JSON), 0.08, USUAL),
            Row("One series: the first HTML and PDF, empty cache", self.build, peer=USUAL),
            Row(QUANTSTATS, self.peer("tear_sheet.py", "sheet.html")),
            Row("One series: the next day, HTML and PDF", self.next_day("yesterday"), 0.75),
            Row(f"The same after {many}", self.next_day("archive"), 0.75),
            Row("One series: the next day's brief alone", self.next_day("brief", *BRIEF), 0.5),
            Row("A book of 20: the next day", self.next_day_of_book(20), 1.0),
            Row("A book of 500: the next day", self.next_day_of_book(500), 1.5),
            Row("A book of 2,000: the first build", lambda folder: self.book(folder, "2000-today"), 5.0),
            Row("`whatif` on a book of 500", lambda _: riskbrief(book, "whatif", "--value", "A1=1000000"), 0.3),
            Row("`riskbrief.analyse`, after a call for the day before", self.warm_call, 0.3),
            Row("Nothing changed, for a book of 500", lambda _: self.book(book, None), 0.2),
            Row("Nothing changed, for one series", lambda _: self.build(today)),
            Row("`diff` of two days, as text", lambda _: riskbrief(today, "diff")),
            Row(f"`status` with {many}", lambda _: riskbrief(archive, "status")),
        ]

    def compare(self, rounds: int) -> None:
        rows = self.rows()
        costs = in_turns({row.name: row.work for row in rows}, rounds)
        seconds = {name: [each.seconds for each in runs] for name, runs in costs.items()}
        print("| Work | Seconds | Range | CPU seconds | Ratio to peer | Goal | Peak MB |\n|---|" + "--:|" * 6)
        for name, _, goal, peer in rows:
            own, cpu = seconds[name], median(each.cpu_seconds for each in costs[name])
            print(
                f"| {name} | {median(own):.2f} | {min(own):.2f} to {max(own):.2f} | {cpu:.2f} "
                f"| {median(own) / median(seconds[peer]):.3f} | {goal or ''} "
                f"| {max(each.megabytes for each in costs[name]):.0f} |"
            )

    def disk(self) -> None:
        self.build(self.copy("archive", self.scratch / "late"))
        series, late = (self.scratch / name / "editions/SP500/latest" for name in ("today", "late"))
        editions = (series, late, self.scratch / "500-today/editions/BOOK/latest")
        print(f"\n| MB on disk | One series | After {MANY_EDITIONS:,} editions | A book of 500 |\n|---|--:|--:|--:|")
        for name in (*sorted(each.name for each in series.iterdir()), ""):
            sizes = " | ".join(f"{_megabytes(each / name):.2f}" for each in editions)
            print(f"| {name or 'The whole edition'} | {sizes} |")

    def others(self) -> None:
        invented, limit, many = self.invented, self.scratch / "limit.toml", self.invented / "many.toml"
        limit.write_text(STRESS_LIMIT)
        files = sorted(invented.glob("S*.csv"))
        many.write_text("".join(f'[[series]]\nid = "{file.stem}"\nprices = "{file.name}"\n' for file in files))

        def build(*options: object) -> Work:
            return lambda folder: riskbrief(folder, "build", *options)

        works: dict[str, Work] = {
            "An invented decade": build("--prices", files[0]),
            f"{len(files)} such series in one run": build("--config", many),
            "An invented century": build("--prices", invented / "century.csv", "--start", "1900-01-01"),
            "Bitcoin": build("--prices", self.shared / "data/fred/CBBTCUSD.csv"),
            "The demo, with its 20-stock panel": build("--demo"),
            "A decade with a 500-column panel": build(
                "--prices", files[0], "--panel", invented / "500-today/prices.csv"
            ),
            "A book of 500 with 250 days of dated holdings and a limit on the worst stress": lambda folder: self.book(
                folder, "500-today", "--config", limit, holdings=invented / "dated.csv"
            ),
            "Backfill of 20 days of the S&P 500, as JSON": lambda folder: riskbrief(
                folder, "backfill", *self.data, *BACKFILL, *JSON
            ),
        }
        print("\n| Work, from an empty cache | Seconds | Peak MB |\n|---|--:|--:|")
        for name, (cost,) in in_turns(works, 1).items():
            print(f"| {name} | {cost.seconds:.1f} | {cost.megabytes:.0f} |")

    def stages(self) -> None:
        for title, start in (("First build", None), ("The next day's build", "yesterday")):
            cache = self.scratch / f"cache-{start}"
            if start:
                shutil.copytree(self.scratch / start / "cache", cache)
            print(f"\n{title}, stage by stage on one core:\n", flush=True)
            command = [sys.executable, "-m", "benchmarks.stages", self.scratch / "today/editions/SP500/latest", cache]
            subprocess.run(list(map(str, command)), check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"), help="folder with data/ and bench/")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seed", type=int, default=2027, help="of the invented prices; profile with another")
    parser.add_argument("--only", nargs="+", choices=["compare", "disk", "others", "stages"])
    options = parser.parse_args()
    shared = options.shared.resolve()
    if not (shared / "bench").is_dir():
        parser.error(f"{shared} lacks the market data and the peers; docs/benchmarks.md says what it must hold")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(shared, Path(scratch))
        bench.prepare(options.seed)
        parts: dict[str, Callable[[], None]] = {
            "compare": lambda: bench.compare(options.rounds),
            "disk": bench.disk,
            "others": bench.others,
            "stages": bench.stages,
        }
        for name in options.only or parts:
            parts[name]()


if __name__ == "__main__":
    main()
