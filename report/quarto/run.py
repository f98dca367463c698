"""Run Quarto in a fresh folder, with an environment that holds no secrets."""

import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from riskbrief.report.errors import RunError
from riskbrief.report.folders import scratch_folder, tools_folder
from riskbrief.report.fonts import font_files
from riskbrief.report.quarto.install import Quarto, command_for

PROJECT = Path(__file__).parent / "project"
TIMEOUT_SECONDS = 300
_TARGETS = {"html": "html", "pdf": "typst"}
# Quarto only warns of these, and exits with 0.
_QUIET_FAILURES = ("Could not fetch resource", "unknown font family")


def _environment(home: Path) -> dict[str, str]:
    return {
        "PATH": "/usr/bin:/bin:/usr/sbin",
        "HOME": str(home),
        "TMPDIR": str(home),
        "TZ": "UTC",
        "LANG": "C.UTF-8",
        "NO_COLOR": "1",
        "SOURCE_DATE_EPOCH": "0",  # never the clock; the PDF is dated by its close
        "TYPST_IGNORE_SYSTEM_FONTS": "true",
        "QUARTO_DENO_V8_OPTIONS": "--single-threaded,--min-semi-space-size=32",  # saves a fifth of Quarto's CPU time
        "DENO_DIR": str(tools_folder() / "deno"),  # keeps Quarto's compiled code, which saves a third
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
        start_new_session=True,  # so that Pandoc and Typst can be ended with it
    ) as process:
        try:
            output = process.communicate(timeout=TIMEOUT_SECONDS)[0]
        except subprocess.TimeoutExpired:
            raise RunError(f"Quarto did not finish within {TIMEOUT_SECONDS} seconds") from None
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
    return process.returncode, output


def run_quarto(quarto: Quarto, formats: Sequence[str], files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Render `report.qmd`, which is among `files`, to "html", "pdf" or both."""
    layout = {path.name: path.read_bytes() for path in PROJECT.iterdir()}
    fonts = {f"fonts/{path.name}": path.read_bytes() for path in font_files()}
    with scratch_folder() as scratch:
        home, project = scratch / "home", scratch / "project"
        for folder in (home, project, project / "fonts"):
            folder.mkdir()
        for name, content in {**layout, **fonts, **files}.items():
            (project / name).write_bytes(content)
        target = _TARGETS[formats[0]] if len(formats) == 1 else "all"
        status, output = _execute([*command_for(quarto.path), "render", "--to", target], project, _environment(home))
        if status or any(failure in output for failure in _QUIET_FAILURES):
            lines = [line.strip() for line in output.splitlines() if line.strip()]
            start = next((at for at, line in enumerate(lines) if "error" in line.lower() or "WARN" in line), 0)
            raise RunError(f"Quarto failed to render {' and '.join(formats)}: {' '.join(lines[start : start + 6])}")
        return {name: (project / f"report.{name}").read_bytes() for name in formats}
