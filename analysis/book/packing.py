"""One series of closes as compact bytes, without loss. This is a stored format, so it may never change.

The bytes are a zlib stream of little-endian 64-bit floats: a power of ten, the steps between the days (the first
counted from 1970), and the closes times that power. All first bytes come first, then all second bytes, and so on.
"""

import zlib
from typing import NamedTuple

import numpy as np

from riskbrief.analysis.arrays import Dates, Floats


class Closes(NamedTuple):
    """Two arrays of equal length, oldest first, with no blank days."""

    dates: Dates
    values: Floats

    def until(self, last: np.datetime64) -> "Closes":
        stop = np.searchsorted(self.dates, last, side="right")
        return Closes(self.dates[:stop], self.values[:stop])

    def on(self, dates: Dates) -> Floats:
        """Return the last close on or before each date, or NaN before the first."""
        return np.append(np.nan, self.values)[np.searchsorted(self.dates, dates, side="right")]


def pack(closes: Closes) -> bytes:
    values = closes.values
    # Whole numbers end in zero bytes, so prices with few decimals shrink to a third.
    power = next((each for each in (1e2, 1e4, 1e6) if np.array_equal(np.round(values * each) / each, values)), 1.0)
    steps = np.diff(closes.dates.astype(np.int64), prepend=0)
    numbers = np.concatenate([[power], steps, values if power == 1 else np.round(values * power)]).astype("<f8")
    return zlib.compress(numbers.view(np.uint8).reshape(-1, 8).T.tobytes(), 1)


def unpack(packed: bytes) -> Closes:
    numbers = np.frombuffer(zlib.decompress(packed), np.uint8).reshape(8, -1).T.copy().view("<f8").ravel()
    steps, values = numbers[1:].reshape(2, -1)
    return Closes(steps.astype(np.int64).cumsum().astype("datetime64[D]"), values / numbers[0])
