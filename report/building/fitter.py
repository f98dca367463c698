"""Cache fitted models by their content, and give the rest to an executor."""

import hashlib
from collections.abc import Callable, Sequence
from typing import Any

import msgspec
import numpy as np

from riskbrief.analysis.arrays import Arrays
from riskbrief.analysis.fitter import Fitter
from riskbrief.report.building.executors import Arguments, Executor
from riskbrief.report.cache import Cache
from riskbrief.report.terminal import track
from riskbrief.report.version import numerical_tools, package_digest

_Packed = tuple[str, tuple[int, ...], bytes]


def _pack(value: Any) -> _Packed:
    array = np.asarray(value)
    if array.dtype.hasobject:
        raise TypeError(f"a fit takes and gives arrays, numbers and text, not {type(value).__name__}")
    return array.dtype.str, array.shape, array.tobytes()


def _encode(value: object) -> bytes:
    return msgspec.msgpack.encode(value, enc_hook=_pack)


def _decode(content: bytes) -> Arrays:
    packed = msgspec.msgpack.decode(content, type=dict[str, _Packed])
    return {name: np.frombuffer(data, kind).reshape(shape).copy() for name, (kind, shape, data) in packed.items()}


def _fit_and_encode(function: Callable[..., Arrays], job: Arguments) -> bytes:
    return _encode({name: np.asarray(array) for name, array in function(*job).items()})


class CachingFitter(Fitter):
    """Every result passes through the cache's encoding, so a fresh fit and a cached one cannot differ."""

    def __init__(self, cache: Cache | None, executor: Executor | None = None) -> None:
        self.cache, self.executor = cache, executor or Executor()
        self.done: dict[str, bytes] = {}

    def fit(self, function: Callable[..., Arrays], jobs: Sequence[Arguments], *, label: str) -> list[Arrays]:
        maker = (package_digest("analysis"), numerical_tools(), function.__module__, function.__qualname__)
        keys = [hashlib.sha256(_encode((maker, job))).hexdigest() for job in jobs]
        todo = {key: job for key, job in zip(keys, jobs, strict=True) if not self._load(key)}
        executor = self.executor if len(todo) > 1 else Executor()  # one fit does not repay starting workers
        fits = executor.map(_fit_and_encode, [(function, job) for job in todo.values()])
        for content, key in zip(track(fits, len(todo), label), todo, strict=True):
            self.done[key] = content
            if self.cache:
                self.cache.put(key, content)
        return [_decode(self.done[key]) for key in keys]

    def _load(self, key: str) -> bool:
        """Read a fit from the cache if need be, and return whether it is known."""
        if key not in self.done and self.cache and (content := self.cache.get(key)):
            self.done[key] = content
        return key in self.done
