"""The dates and values that the HTML shows when a reader points at a chart. `browser/readout.js` shows them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from riskbrief.report import formats
from riskbrief.report.figures.kit import days

_PERCENT = partial(formats.percent, digits=2)


class _Named(NamedTuple):
    dates: Sequence[str]
    series: Mapping[str, Iterable[Any]]
    words: Callable[[float], str]


_NAMED: WeakKeyDictionary[Axes, list[_Named]] = WeakKeyDictionary()


def readout(
    axes: Axes, dates: Sequence[str], series: Mapping[str, Iterable[Any]], words: Callable[[float], str] = _PERCENT
) -> None:
    """Name the series of axes whose x is `days(dates)`. Each has one value for each of the rising ISO dates.

    `words` writes a number. A series of booleans shows its name on the days that are true, and an undefined value
    shows nothing. Call it again for series with other dates or units.
    """
    _NAMED.setdefault(axes, []).append(_Named(dates, series, words))


def _texts(values: Iterable[Any], words: Callable[[float], str]) -> list[str]:
    column = np.asarray(list(values))
    if column.dtype == bool:
        return ["yes" if flag else "" for flag in column]
    return ["" if np.isnan(value) else words(value) for value in column.astype(float).tolist()]


def panels_of(figure: Figure) -> list[dict[str, object]]:
    """Return what the script needs of a figure that has been drawn. A box is in shares of it, from the top left."""
    panels: list[dict[str, object]] = []
    for axes in figure.axes:
        left, bottom, right, top = map(float, axes.get_position().extents)
        for dates, series, words in _NAMED.get(axes, []):
            texts = {name: _texts(values, words) for name, values in series.items()}
            if any(len(column) != len(dates) for column in texts.values()):
                raise ValueError(f"a chart's readout needs one value for each date: {', '.join(texts)}")
            panels.append(
                {
                    "box": [round(edge, 4) for edge in (left, 1 - top, right, 1 - bottom)],
                    "limits": [round(float(edge), 2) for edge in axes.get_xlim()],
                    "steps": np.diff(days(dates), prepend=0).astype(int).tolist(),  # in days, the first from 1970
                    "series": [(name, "|".join(column)) for name, column in texts.items()],
                }
            )
    return panels
