"""The fitter of a real build: fits are cached by content, and spread over the cores."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import msgspec
import numpy as np

from riskbrief.analysis.arrays import Arrays
from riskbrief.analysis.fitter import Fitter, Job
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


def _fit_and_encode(function: Callable[..., Arrays], job: Job) -> bytes:
    return _encode({name: np.asarray(array) for name, array in function(*job).items()})


class CachingFitter(Fitter):
    """Every result passes through the cache's encoding, so a fresh fit and a cached one cannot differ."""

    def __init__(self, cache: Cache | None, spread: Callable[..., Iterator[bytes]] = map) -> None:
        self.cache, self.spread = cache, spread
        self.done: dict[str, bytes] = {}

    def fit(self, function: Callable[..., Arrays], jobs: Sequence[Job], *, label: str) -> list[Arrays]:
        maker = (package_digest("analysis"), numerical_tools(), function.__module__, function.__qualname__)
        keys = [hashlib.sha256(_encode((maker, job))).hexdigest() for job in jobs]
        todo = {key: job for key, job in zip(keys, jobs, strict=True) if not self._recall(key)}
        fits = self.spread(_fit_and_encode, [function] * len(todo), list(todo.values()))
        for content, key in zip(track(fits, len(todo), label), todo, strict=True):
            self.done[key] = content
            if self.cache:
                self.cache.put(key, content)
        return [_decode(self.done[key]) for key in keys]

    def _recall(self, key: str) -> bool:
        if key not in self.done and self.cache and (content := self.cache.get(key)):
            self.done[key] = content
        return key in self.done
