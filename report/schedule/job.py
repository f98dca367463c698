"""The daily job as a scheduler must know it: what to run, with which files, and when."""

import os
import shutil
import sys
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from riskbrief.analysis.errors import InputError

# FRED has posted the close at about 19:11 in Chicago, and promises nothing. So the job starts half an hour later, and
# runs hourly until the market is about to open again, which also retries whatever failed.
FRED_ZONE = "America/Chicago"
HOURS = (*range(19, 24), *range(8))
MINUTE = 40


@dataclass(frozen=True)
class DailyJob:
    program: Path
    config: Path | None
    out: Path
    environment: dict[str, str]  # never a secret

    @property
    def command(self) -> list[str]:
        settings = ["--config", str(self.config)] if self.config else []
        return [str(self.program), "daily", *settings, "--out", str(self.out)]

    @property
    def secrets(self) -> Path:
        return (self.config or self.out).parent / "riskbrief.env"

    @property
    def log(self) -> Path:
        return self.out.parent / "riskbrief.log"


def _program() -> Path:
    started = Path(sys.argv[0])
    return (started if started.name == "riskbrief" else Path(sys.executable).with_name("riskbrief")).absolute()


def _environment() -> dict[str, str]:
    """Return the variables with which the job finds the same Quarto and caches as this terminal does."""
    paths = {name: os.environ.get(name) for name in ("RISKBRIEF_CACHE", "XDG_CACHE_HOME")}
    found = {name: str(Path(path).absolute()) for name, path in paths.items() if path}
    if quarto := shutil.which("quarto"):
        found["PATH"] = f"{Path(quarto).absolute().parent}:/usr/bin:/bin"
    return found


def job_here(config: Path | None, out: Path) -> DailyJob:
    job = DailyJob(_program(), config and config.absolute(), out.absolute(), _environment())
    for text in (*job.command, *job.environment.values()):
        if not text.isprintable():
            raise InputError(f"no scheduler can take {text!r}, which holds a line break or another unprintable sign")
    return job


def nights(year: int) -> list[list[datetime]]:
    """Return the runs of each night of a year, on this machine's clock."""
    first = datetime(year, 1, 1, HOURS[0], MINUTE, tzinfo=ZoneInfo(FRED_ZONE))
    starts = ((first + timedelta(day)).astimezone(UTC) for day in range(365))
    return [[(start + timedelta(hours=later)).astimezone() for later in range(len(HOURS))] for start in starts]


def spans(numbers: set[int], mark: str) -> str:
    """Write numbers as ranges, such as 0-7,19-23."""
    firsts, lasts = ([n for n in sorted(numbers) if n + step not in numbers] for step in (-1, 1))
    return ",".join(f"{a}{mark}{b}" if a < b else str(a) for a, b in zip(firsts, lasts, strict=True))
