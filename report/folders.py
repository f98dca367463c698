"""Where riskbrief keeps things between runs."""

import os
import pwd
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from riskbrief.report.errors import RunError

TEMPLATES = Path(__file__).parent.parent / "templates"
_SCRATCH_PREFIX = "riskbrief-scratch-"
_ABANDONED_SECONDS = 24 * 3600


def _candidates() -> Iterator[Path]:
    with suppress(RuntimeError):
        yield user_cache_path("riskbrief")
    # Under a scheduler HOME may be missing or unusable.
    with suppress(KeyError):
        yield Path(pwd.getpwuid(os.getuid()).pw_dir) / ".cache" / "riskbrief"
    yield Path(tempfile.gettempdir()) / f"riskbrief-{os.getuid()}"


@cache
def tools_folder() -> Path:
    """Return the folder of Quarto and the tools' caches. Programs run from it, so it must belong to this user."""
    for folder in _candidates():
        with suppress(OSError):
            if folder.is_absolute():
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                if folder.lstat().st_uid == os.getuid() and os.access(folder, os.W_OK):
                    return folder
    raise RunError("no cache folder can be written; set XDG_CACHE_HOME to a folder of your own")


def cache_folder() -> Path:
    """Return the folder of the fitted models."""
    chosen = os.environ.get("RISKBRIEF_CACHE")
    return Path(chosen).absolute() if chosen else tools_folder() / "fits"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Yield a temporary folder, after removing those that this user's killed runs left more than a day ago."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_SCRATCH_PREFIX}*"):
        with suppress(OSError):
            status = folder.lstat()
            if status.st_uid == os.getuid() and status.st_mtime < time.time() - _ABANDONED_SECONDS:
                shutil.rmtree(folder)  # which refuses a link
    with tempfile.TemporaryDirectory(prefix=_SCRATCH_PREFIX) as name:
        yield Path(name)
