"""Time whole processes."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

RISKBRIEF = Path(sys.executable).with_name("riskbrief")


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float  # children included
    megabytes: float  # the peak of the largest process, children included


def run(command: Sequence[object], folder: Path, environment: Mapping[str, str] | None = None) -> Cost:
    os.sync()  # or the work would wait for the files that were copied to prepare it
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), cwd=folder, env={**os.environ, **(environment or {})}, stdout=output, stderr=output
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        if process.returncode:
            output.seek(0)
            raise SystemExit(f"{' '.join(map(str, command))} failed:\n{output.read().decode()}")
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Cost(seconds, usage.ru_utime + usage.ru_stime, megabytes)


def riskbrief(folder: Path, *arguments: object) -> Cost:
    """Run a command with the editions and the cache of fits inside `folder`."""
    folder.mkdir(exist_ok=True)
    return run([RISKBRIEF, *arguments], folder, {"RISKBRIEF_CACHE": str(folder / "cache")})


def in_turns(works: Mapping[str, Callable[[Path], Cost]], rounds: int) -> dict[str, list[Cost]]:
    """Each work's cost in each round. They take turns, so that a slow spell of the machine hits them all."""
    costs: dict[str, list[Cost]] = {name: [] for name in works}
    for done in range(rounds):
        for name, work in works.items():
            with tempfile.TemporaryDirectory() as scratch:
                costs[name].append(work(Path(scratch) / "work"))
            print(f"round {done + 1} of {rounds}: {name}: {costs[name][-1].seconds:.2f} s", file=sys.stderr)
    return costs
