"""A workshop that remembers its fits, as the report's does, but in memory."""

import hashlib
import pickle
from collections.abc import Callable, Sequence

from analysis.arrays import Arrays
from analysis.workshop import Job, Workshop


class MemoWorkshop(Workshop):
    def __init__(self) -> None:
        self.fits: dict[bytes, Arrays] = {}

    def fit(self, function: Callable[..., Arrays], jobs: Sequence[Job], *, label: str) -> list[Arrays]:
        return [self._remembered(function, job) for job in jobs]

    def _remembered(self, function: Callable[..., Arrays], job: Job) -> Arrays:
        key = hashlib.sha256(pickle.dumps((function, job))).digest()
        if key not in self.fits:
            self.fits[key] = function(*job)
        return self.fits[key]
