"""Bytes kept by key, only to save time. An entry that is damaged or cannot be written counts as absent."""

import hashlib
import logging
import os
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

log = logging.getLogger(__name__)

KEEP_DAYS = 60
_SUFFIX = ".riskbrief"  # the folder may hold other things, and only our own files are pruned


def _checksum(key: str, content: bytes) -> bytes:
    return hashlib.sha256(key.encode() + content).digest()


@dataclass(frozen=True)
class Cache:
    folder: Path

    def get(self, key: str) -> bytes | None:
        path = self.folder / (key + _SUFFIX)
        with suppress(OSError):
            stored = path.read_bytes()
            if stored[:32] == _checksum(key, stored[32:]):
                with suppress(OSError):
                    os.utime(path)
                return stored[32:]
            log.warning("discarded a corrupt entry of the cache in %s", self.folder)
            path.unlink()
        return None

    def put(self, key: str, content: bytes) -> None:
        draft = self.folder / f"{key}.{os.getpid()}.{threading.get_ident()}{_SUFFIX}"
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(_checksum(key, content) + content)
            draft.replace(self.folder / (key + _SUFFIX))

    def prune(self) -> None:
        """Remove the entries that have not been used for `KEEP_DAYS`."""
        oldest = time.time() - KEEP_DAYS * 86400
        with suppress(OSError), os.scandir(self.folder) as entries:
            for entry in entries:
                if entry.name.endswith(_SUFFIX) and entry.stat().st_mtime < oldest:
                    Path(entry).unlink()
