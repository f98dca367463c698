"""Run Quarto and its Typst in a fresh folder, with an environment that holds no secrets."""

import os
import re
import signal
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct

from riskbrief.report.errors import RunError
from riskbrief.report.folders import scratch_folder, tools_folder
from riskbrief.report.fonts import font_files
from riskbrief.report.quarto.install import Quarto, command_for, typst_command

PROJECT = Path(__file__).parent / "project"
TIMEOUT_SECONDS = 300
_NEXT_DOCUMENT = "// next document"  # html.lua looks for it too
# A user's template may hold pictures or Quarto's own blocks, such as callouts, which need its whole HTML format.
_BEYOND_THE_FILTER = re.compile("<img |__quarto_custom")
# They only warn of these, and exit with 0.
_QUIET_FAILURES = ("Could not fetch resource", "unknown font family")
_TYPST_OPTIONS = ("--ignore-system-fonts", "--font-path", "fonts", "--pdf-standard", "a-2b")


class Converted(Struct):
    """Markdown as Quarto has converted it, with a marker for each part."""

    html: str  # the first document's page, if it was asked for
    typst: list[str]  # each document's body


def _environment(home: Path) -> dict[str, str]:
    return {
        "PATH": "/usr/bin:/bin:/usr/sbin",
        "HOME": str(home),
        "TMPDIR": str(home),
        "TZ": "UTC",
        "LANG": "C.UTF-8",
        "NO_COLOR": "1",
        "SOURCE_DATE_EPOCH": "0",  # never the clock; the PDF is dated by its close
        # A run is too short to repay optimising its code or collecting its garbage: these save a fifth of its CPU time.
        "QUARTO_DENO_V8_OPTIONS": "--single-threaded,--min-semi-space-size=32,--no-opt",
        "DENO_DIR": str(tools_folder() / "deno"),  # keeps Quarto's compiled code, which saves a third
    }


@dataclass(frozen=True)
class Workspace:
    """A copy of the Quarto project. Its methods start a program, and yield a function that waits for the result."""

    quarto: Quarto
    folder: Path
    home: Path

    def write(self, files: Mapping[str, bytes]) -> None:
        for name, content in files.items():
            (self.folder / name).parent.mkdir(exist_ok=True)
            (self.folder / name).write_bytes(content)

    @contextmanager
    def _running(self, command: Sequence[str], task: str) -> Iterator[Callable[[], None]]:
        def wait() -> None:
            try:
                output = process.communicate(timeout=TIMEOUT_SECONDS)[0]
            except subprocess.TimeoutExpired:
                raise RunError(f"Quarto did not finish within {TIMEOUT_SECONDS} seconds") from None
            if process.returncode or any(failure in output for failure in _QUIET_FAILURES):
                lines = [line.strip() for line in output.splitlines() if line.strip()]
                start = next((at for at, line in enumerate(lines) if "error" in line.lower() or "WARN" in line), 0)
                raise RunError(f"Quarto failed to {task}: {' '.join(lines[start : start + 6])}")

        with subprocess.Popen(
            command,
            cwd=self.folder,
            env=_environment(self.home),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            errors="replace",
            stderr=subprocess.STDOUT,
            start_new_session=True,  # so that Pandoc can be ended with it
        ) as process:
            try:
                yield wait
            finally:
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)

    def _read(self, name: str) -> str:
        return (self.folder / name).read_text("utf-8")

    def _rendering(self, markdown: str, target: str) -> AbstractContextManager[Callable[[], None]]:
        self.write({"report.qmd": markdown.encode()})
        return self._running([*command_for(self.quarto.path), "render", "--to", target], "render the text")

    @contextmanager
    def converting(self, markdowns: Sequence[str], *, html: bool) -> Iterator[Callable[[], Converted]]:
        """One run converts every document to every format, since most of Quarto's time goes on starting."""

        def result() -> Converted:
            wait()
            typst = self._read("report.typ").split(f"\n{_NEXT_DOCUMENT}\n")
            if html and _BEYOND_THE_FILTER.search(self._read("report.html")):
                with self._rendering(markdowns[0], "html") as wait_again:
                    wait_again()
            return Converted(self._read("report.html") if html else "", typst)

        with self._rendering(f"\n\n```{{=typst}}\n{_NEXT_DOCUMENT}\n```\n\n".join(markdowns), "typst") as wait:
            yield result

    @contextmanager
    def typesetting(self, name: str, source: str) -> Iterator[Callable[[], bytes]]:
        """Make a PDF of Typst source. The files that it reads must have been written."""

        def result() -> bytes:
            wait()
            return (self.folder / f"{name}.pdf").read_bytes()

        self.write({f"{name}.typ": source.encode()})
        command = [*typst_command(self.quarto.path), "compile", f"{name}.typ", *_TYPST_OPTIONS]
        with self._running(command, "render the PDF") as wait:
            yield result


@contextmanager
def workspace(quarto: Quarto) -> Iterator[Workspace]:
    with scratch_folder() as scratch:
        space = Workspace(quarto, scratch / "project", scratch / "home")
        space.home.mkdir()
        space.write({path.name: path.read_bytes() for path in PROJECT.iterdir()})
        space.write({f"fonts/{path.name}": path.read_bytes() for path in font_files()})
        yield space
