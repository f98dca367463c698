"""Choose the Quarto to use: the one in the settings, else a supported one on PATH, else our own pinned one."""

import logging
import platform
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path
from typing import NamedTuple

from riskbrief.analysis.errors import InputError
from riskbrief.report.errors import RunError
from riskbrief.report.files import locked
from riskbrief.report.folders import tools_folder

log = logging.getLogger(__name__)

PINNED = "1.9.38"
SUPPORTED = re.compile(r"1\.(9|\d\d)\.\d+")  # archival PDF arrived in 1.9


class Quarto(NamedTuple):
    path: Path
    version: str


def _conda_prefix(path: Path) -> Path | None:
    prefix = path.resolve().parent.parent
    return prefix if (prefix / "etc/conda/activate.d/quarto.sh").exists() else None


def command_for(path: Path) -> list[str]:
    """A Quarto from conda finds its parts through variables that its environment's activation scripts set."""
    if not (prefix := _conda_prefix(path)):
        return [str(path)]
    activate = 'CONDA_PREFIX=$1; shift; for f in "$CONDA_PREFIX"/etc/conda/activate.d/*.sh; do . "$f"; done; exec "$@"'
    return ["/bin/sh", "-c", activate, "sh", str(prefix), str(path)]


def typst_command(path: Path) -> list[str]:
    """That Quarto's Typst. Conda puts it in a known place, which saves starting Quarto to find it."""
    return [str(prefix / "bin/typst")] if (prefix := _conda_prefix(path)) else [str(path), "typst"]


def _version(path: Path) -> str:
    try:
        return subprocess.run(
            [*command_for(path), "--version"],
            env={"PATH": "/usr/bin:/bin:/usr/sbin"},
            capture_output=True,
            text=True,
            timeout=60,
            check=True,
        ).stdout.strip()
    except (OSError, subprocess.SubprocessError):
        return ""


def _install(prefix: Path) -> None:
    if platform.system() == "Linux" and platform.machine() in ("aarch64", "arm64"):
        raise RunError(
            "conda-forge has no Quarto for Linux on Arm, so riskbrief cannot install it; get Quarto 1.9 or later for "
            "linux-arm64 from https://quarto.org/docs/download/, and put it on PATH or name it as `quarto` under "
            "[report] in the settings. `--formats json` needs no Quarto"
        )
    import asyncio

    from rattler import VirtualPackage, install, solve

    async def solve_and_install() -> None:
        records = await solve(["conda-forge"], [f"quarto=={PINNED}"], virtual_packages=VirtualPackage.detect())
        await install(records, prefix, cache_dir=prefix.parent / "downloads", show_progress=False)

    log.info("installing Quarto %s from conda-forge into %s (once; about 500 MB)", PINNED, prefix)
    shutil.rmtree(prefix, ignore_errors=True)
    try:
        asyncio.run(solve_and_install())
    except Exception as error:  # rattler's errors share no base class
        raise RunError(
            f"Quarto could not be installed ({' '.join(str(error).split())}); "
            "install Quarto 1.9 or later yourself, and put it on PATH or name it as `quarto` in the settings"
        ) from error
    shutil.rmtree(prefix.parent / "downloads", ignore_errors=True)


def _pinned() -> Quarto:
    prefix = tools_folder() / f"quarto-{PINNED}"
    complete = prefix / ".complete"
    if not complete.exists():
        with locked(Path(f"{prefix}.lock")):
            if not complete.exists():
                _install(prefix)
                complete.touch()
    return Quarto(prefix / "bin" / "quarto", PINNED)


@cache
def find_quarto(named: str | None = None) -> Quarto:
    found = shutil.which(named or "quarto")
    version = _version(Path(found)) if found else ""
    if found and SUPPORTED.fullmatch(version):
        return Quarto(Path(found).absolute(), version)
    if named:
        problem = f"is version {version}" if version else "does not run"
        raise InputError(f"the Quarto in the settings, {named}, {problem}; riskbrief needs 1.9 or a later 1.x")
    return _pinned()
