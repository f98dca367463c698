"""Run Quarto in a fresh folder, with an environment that holds no secrets."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from riskbrief.report.errors import RunError
from riskbrief.report.folders import tools_folder
from riskbrief.report.fonts import font_files
from riskbrief.report.quarto.install import Quarto, command_for

PROJECT = Path(__file__).parent / "project"
TIMEOUT_SECONDS = 300
_SCRATCH_PREFIX = "riskbrief-render-"
_ABANDONED_SECONDS = 3600  # far longer than any render may take
_TARGETS = {"html": "html", "pdf": "typst"}
# Quarto only warns of these, and exits with 0.
_QUIET_FAILURES = ("Could not fetch resource", "unknown font family")


class Source(NamedTuple):
    markdown: str
    for_typst: Callable[[], Mapping[str, bytes]]  # the files that only Typst reads; called once Quarto runs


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
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)


def _remove_abandoned_folders() -> None:
    """Remove the temporary folders that this user's killed runs have left. `rmtree` follows no link."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_SCRATCH_PREFIX}*"):
        with suppress(OSError):
            status = folder.lstat()
            if status.st_uid == os.getuid() and status.st_mtime < time.time() - _ABANDONED_SECONDS:
                shutil.rmtree(folder)


def run_quarto(quarto: Quarto, formats: Sequence[str], sources: Sequence[Source]) -> list[dict[str, bytes]]:
    """Render each source to "html", "pdf" or both, as one project with a folder for each."""
    _remove_abandoned_folders()
    with tempfile.TemporaryDirectory(prefix=_SCRATCH_PREFIX) as scratch:
        home, project = Path(scratch, "home"), Path(scratch, "project")
        folders = [project / str(index) for index in range(len(sources))]
        home.mkdir()
        _write(project, {path.name: path.read_bytes() for path in PROJECT.iterdir()})
        _write(project / "fonts", {path.name: path.read_bytes() for path in font_files()})
        for folder, source in zip(folders, sources, strict=True):
            _write(folder, {"report.qmd": source.markdown.encode()})

        def deliver() -> None:
            for folder, source in zip(folders, sources, strict=True):
                _write(folder, {**source.for_typst(), "charts.ready": b""} if "pdf" in formats else {})

        target = _TARGETS[formats[0]] if len(formats) == 1 else "all"
        status, output = _execute(
            [*command_for(quarto.path), "render", "--to", target], project, _environment(home), deliver
        )
        if status or any(failure in output for failure in _QUIET_FAILURES):
            lines = [line.strip() for line in output.splitlines() if line.strip()]
            start = next((at for at, line in enumerate(lines) if "error" in line.lower() or "WARN" in line), 0)
            raise RunError(f"Quarto failed to render {' and '.join(formats)}: {' '.join(lines[start : start + 6])}")
        return [{name: (folder / f"report.{name}").read_bytes() for name in formats} for folder in folders]
