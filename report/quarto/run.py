"""Run Quarto in a fresh folder, with an environment that holds no secrets."""

import calendar
import datetime
import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from report.errors import RunError
from report.folders import tools_folder
from report.fonts import font_files
from report.quarto.install import Quarto, command_for

PROJECT = Path(__file__).parent / "project"
TIMEOUT_SECONDS = 300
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
        "DENO_DIR": str(tools_folder() / "deno"),  # Quarto's compiled code: it starts faster the second time
    }


def _execute(command: list[str], folder: Path, environment: Mapping[str, str]) -> tuple[int, str]:
    with subprocess.Popen(
        command,
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        start_new_session=True,  # so that a timeout can end Pandoc and Typst too
    ) as process:
        try:
            output = process.communicate(timeout=TIMEOUT_SECONDS)[0]
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise RunError(f"Quarto did not finish within {TIMEOUT_SECONDS} seconds") from None
    return process.returncode, output


def run_quarto(quarto: Quarto, target: str, files: Mapping[str, bytes], date: datetime.date) -> bytes:
    """Render `report.qmd`, one of `files`, to the target "html" or "typst"."""
    with tempfile.TemporaryDirectory(prefix="riskbrief-") as scratch:
        home, folder = Path(scratch, "home"), Path(scratch, "project")
        for made in (home, folder / "fonts"):
            made.mkdir(parents=True)
        for source in PROJECT.iterdir():
            shutil.copyfile(source, folder / source.name)
        for font in font_files():
            shutil.copyfile(font, folder / "fonts" / font.name)
        for name, content in files.items():
            (folder / name).write_bytes(content)
        command = [*command_for(quarto.path), "render", "report.qmd", "--to", target]
        status, output = _execute(command, folder, _environment(home, date))
        if status or any(failure in output for failure in _QUIET_FAILURES):
            lines = [line.strip() for line in output.splitlines() if line.strip()]
            start = next((at for at, line in enumerate(lines) if "error" in line.lower() or "WARN" in line), 0)
            raise RunError(f"Quarto failed to render {target}: {' '.join(lines[start : start + 6])}")
        return (folder / ("report.html" if target == "html" else "report.pdf")).read_bytes()
