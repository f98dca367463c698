"""Run Quarto in a fresh folder, with an environment that holds no secrets."""

import calendar
import datetime
import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from report.errors import RunError
from report.folders import tools_folder
from report.fonts import font_files
from report.quarto.install import Quarto, command_for

PROJECT = Path(__file__).parent / "project"
TIMEOUT_SECONDS = 300
_TARGETS = {"html": "html", "pdf": "typst"}
# Quarto only warns of these, and exits with 0.
_QUIET_FAILURES = ("Could not fetch resource", "unknown font family")


def _environment(home: Path, date: datetime.date) -> dict[str, str]:
    return {
        "PATH": "/usr/bin:/bin:/usr/sbin",
        "HOME": str(home),
        "TMPDIR": str(home),
        "TZ": "UTC",
        "LANG": "C.UTF-8",
        "NO_COLOR": "1",
        "SOURCE_DATE_EPOCH": str(max(0, calendar.timegm(date.timetuple()))),
        "TYPST_IGNORE_SYSTEM_FONTS": "true",
        "QUARTO_DENO_V8_OPTIONS": "--single-threaded,--min-semi-space-size=32",  # the other core is busy already
        "DENO_DIR": str(tools_folder() / "deno"),  # Quarto's compiled code: it starts faster the second time
    }


def _execute(
    command: list[str], folder: Path, environment: Mapping[str, str], meanwhile: Callable[[], None]
) -> tuple[int, str]:
    with subprocess.Popen(
        command,
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        start_new_session=True,  # so that Pandoc and Typst can be ended with it
    ) as process:
        try:
            meanwhile()
            output = process.communicate(timeout=TIMEOUT_SECONDS)[0]
        except subprocess.TimeoutExpired:
            raise RunError(f"Quarto did not finish within {TIMEOUT_SECONDS} seconds") from None
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
    return process.returncode, output


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).write_bytes(content)


def run_quarto(
    quarto: Quarto, formats: Sequence[str], markdown: str, date: datetime.date, late: Callable[[], Mapping[str, bytes]]
) -> dict[str, bytes]:
    """Render to "html", "pdf" or both. `late` gives the files that only Typst reads, and is called once Quarto runs."""
    with tempfile.TemporaryDirectory(prefix="riskbrief-") as scratch:
        home, folder = Path(scratch, "home"), Path(scratch, "project")
        for made in (home, folder / "fonts"):
            made.mkdir(parents=True)
        _write(folder, {path.name: path.read_bytes() for path in PROJECT.iterdir()} | {"report.qmd": markdown.encode()})
        for font in font_files():
            shutil.copyfile(font, folder / "fonts" / font.name)

        def deliver() -> None:
            if "pdf" in formats:
                _write(folder, {**late(), "charts.ready": b""})

        target = _TARGETS[formats[0]] if len(formats) == 1 else "all"
        command = [*command_for(quarto.path), "render", "report.qmd", "--to", target]
        status, output = _execute(command, folder, _environment(home, date), deliver)
        if status or any(failure in output for failure in _QUIET_FAILURES):
            lines = [line.strip() for line in output.splitlines() if line.strip()]
            start = next((at for at, line in enumerate(lines) if "error" in line.lower() or "WARN" in line), 0)
            raise RunError(f"Quarto failed to render {' and '.join(formats)}: {' '.join(lines[start : start + 6])}")
        return {name: (folder / f"report.{name}").read_bytes() for name in formats}
