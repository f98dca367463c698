"""Write files so that a crash or a second run leaves the old one or the new one, never a part."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def write_durably(path: Path, content: bytes) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def replace_file(path: Path, content: bytes) -> None:
    """The caller holds a lock, so the draft's name is fixed and a crashed run's draft is simply overwritten."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        write_durably(draft, content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(path.parent)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold a lock that the system releases if this process dies."""
    from filelock import FileLock  # slow to import, and a run with nothing to do takes no lock

    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path):
        yield
