"""Where riskbrief keeps things between runs."""

import os
import pwd
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from riskbrief.report.errors import RunError

TEMPLATES = Path(__file__).parent.parent / "templates"


def _candidates() -> Iterator[Path]:
    with suppress(RuntimeError):
        yield user_cache_path("riskbrief")
    # Under a scheduler HOME may be missing or unusable.
    with suppress(KeyError):
        yield Path(pwd.getpwuid(os.getuid()).pw_dir) / ".cache" / "riskbrief"
    yield Path(tempfile.gettempdir()) / f"riskbrief-{os.getuid()}"


@cache
def tools_folder() -> Path:
    """For Quarto and the tools' own caches. Programs run from it, so it must belong to this user."""
    for folder in _candidates():
        with suppress(OSError):
            if folder.is_absolute():
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                if folder.lstat().st_uid == os.getuid() and os.access(folder, os.W_OK):
                    return folder
    raise RunError("no cache folder can be written; set XDG_CACHE_HOME to a folder of your own")


def cache_folder() -> Path:
    """For fitted models."""
    chosen = os.environ.get("RISKBRIEF_CACHE")
    return Path(chosen).absolute() if chosen else tools_folder() / "fits"
