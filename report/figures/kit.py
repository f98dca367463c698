"""The look that all charts share: sizes, colours, axes and direct labels."""

import datetime
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.ticker import FuncFormatter, MaxNLocator

from riskbrief.analysis.arrays import Floats
from riskbrief.analysis.results import Results
from riskbrief.report import formats
from riskbrief.report.fonts import FAMILIES, font_files

Draw = Callable[[Results], Figure | None]

WIDTH = 6.7  # inches: the text width of the PDF, so that charts print at their own size
FONT_SIZE = 8.5

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart, with neutral tones.
INK, GREY, LIGHT = "#1f2933", "#7b8794", "#dfe3e8"
BLUE, SKY, GREEN, ORANGE, RED, PURPLE = "#0072b2", "#56b4e9", "#009e73", "#e69f00", "#d55e00", "#cc79a7"
PALETTE = (BLUE, GREY, ORANGE, INK, GREEN, SKY, PURPLE, RED, "#882255", "#999933")
BRIGHTEST_TEXT = 0.17  # the relative luminance that still has a contrast of 4.5 to 1 on white
ZONE_TINTS = {"green": "#e3f3ed", "amber": "#fcf0d5", "red": "#f9e1d2"}

_STYLE: dict[Any, Any] = {
    "font.family": list(FAMILIES),
    "font.size": FONT_SIZE,
    "text.color": INK,
    "text.parse_math": False,  # a dollar sign in a user's text stays a dollar sign
    "axes.prop_cycle": f"cycler(color={PALETTE})",
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.axisbelow": True,
    "axes.titlesize": FONT_SIZE,
    "axes.titlelocation": "left",
    "axes.titlepad": 7,
    "axes.titley": 1.0,  # a fixed place saves measuring everything around the title
    "axes.xmargin": 0.01,
    "grid.color": LIGHT,
    "grid.linewidth": 0.5,
    "xtick.color": GREY,
    "xtick.labelcolor": INK,
    "xtick.major.size": 2.5,
    "xtick.major.width": 0.6,
    "ytick.labelcolor": INK,
    "ytick.left": False,
    "ytick.major.size": 0,
    "lines.linewidth": 1.1,
    "lines.markersize": 3.5,
    "legend.frameon": False,
    "path.simplify_threshold": 0.25,
    "svg.fonttype": "none",
}
_ONE_AT_A_TIME = threading.RLock()


@contextmanager
def chart_style() -> Iterator[None]:
    """Draw and save figures inside this. matplotlib's settings and fonts are global, so they are put back after it."""
    with _ONE_AT_A_TIME, mpl.rc_context():
        mpl.rcdefaults()
        mpl.rcParams.update(_STYLE)
        usual, fontManager.ttflist = fontManager.ttflist, []
        try:
            for path in font_files():
                fontManager.addfont(path)
            yield
        finally:
            fontManager.addfont(font_files()[0])  # the public way to make it forget the fonts that it has looked up
            fontManager.ttflist = usual


def canvas(
    height: float,
    columns: int | Sequence[float] = 1,
    rows: int | Sequence[float] = 1,
    *,
    width: float = WIDTH,
    left: float = 0.42,
    right: float = 0.1,
    top: float = 0.26,
    bottom: float = 0.26,
    gap: float = 0.55,
    row_gap: float = 0.6,
) -> tuple[Figure, list[Axes]]:
    """A figure and its axes, row by row. Lengths are inches; `columns` and `rows` are counts or relative sizes.

    Margins are fixed because measuring them doubles the time to draw. An x label needs a `bottom` of 0.42.
    """
    figure = Figure(figsize=(width, height))
    across = _spans(columns, left, width - right, gap)
    down = _spans(rows, top, height - bottom, row_gap)
    boxes = [(x / width, 1 - (y + h) / height, w / width, h / height) for y, h in down for x, w in across]
    return figure, [figure.add_axes(box) for box in boxes]


def _spans(parts: int | Sequence[float], start: float, end: float, gap: float) -> list[tuple[float, float]]:
    shares = np.ones(parts) if isinstance(parts, int) else np.array(parts, dtype=float)
    sizes = shares / shares.sum() * (end - start - gap * (len(shares) - 1))
    return list(zip(start + np.cumsum(sizes + gap) - sizes - gap, sizes, strict=True))


def model_colour(results: Results, model: str) -> str:
    return PALETTE[list(results.models).index(model) % len(PALETTE)]


def numbers(column: Sequence[Any]) -> Floats:
    """A column for plotting; an undefined value leaves a gap."""
    return np.array(column, dtype=float)


def days(column: Sequence[Any]) -> Floats:
    """A column of ISO dates as x values for `date_axis`."""
    return np.array(column, dtype="datetime64[D]").astype(float)


def date_axis(axes: Axes, most: int = 8) -> None:
    """Label x with years, months or days, whichever suits the span. Call it after plotting."""
    low, high = axes.get_xlim()
    first, last = (np.datetime64(int(edge), "D") for edge in (np.ceil(low), np.floor(high)))
    steps = [("D", 1), ("D", 7), *(("M", n) for n in (1, 2, 3, 6)), *(("Y", n) for n in (1, 2, 5, 10, 20, 50))]
    for unit, step in steps:
        kind = f"datetime64[{unit}]"
        ticks = np.arange(first.astype(kind).astype(int), last.astype(kind).astype(int) + 1).astype(kind)
        ticks = ticks[(ticks.astype(int) + (1970 if unit == "Y" else 0)) % step == 0].astype("datetime64[D]")
        ticks = ticks[ticks >= first]
        if len(ticks) <= most:
            break
    axes.set_xticks(ticks.astype(float), [_date_label(tick, unit) for tick in ticks.tolist()])


def _date_label(tick: datetime.date, unit: str) -> str:
    return {"D": formats.day(tick).rpartition(" ")[0], "M": formats.month(tick), "Y": str(tick.year)}[unit]


def value_axis(axes: Axes, which: Literal["x", "y"] = "y", *, scale: float = 1, unit: str = "", most: int = 5) -> None:
    """A few round ticks, written as the tables write them."""
    axis = axes.xaxis if which == "x" else axes.yaxis
    axis.set_major_locator(MaxNLocator(most, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(FuncFormatter(lambda value, _: formats.plain(round(value * scale, 9)) + unit))


def percent_axis(axes: Axes, which: Literal["x", "y"] = "y", *, most: int = 5) -> None:
    """Show fractions as percentages."""
    value_axis(axes, which, scale=100, unit="%", most=most)


def money_axis(axes: Axes) -> None:
    """Label y in thousands, millions or billions, whichever suits. Call it after plotting."""
    largest = max(map(abs, axes.get_ylim()))
    size, unit = next(each for each in ((1e9, "bn"), (1e6, "m"), (1e3, "k"), (0, "")) if largest >= 2 * each[0])
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(
        FuncFormatter(lambda value, _: formats.plain(round(value / (size or 1), 9)) + (unit if value else ""))
    )


def shortened(text: str, most: int) -> str:
    """A user's name for something, on one line and cut to fit beside an axis."""
    line = " ".join("".join(filter(str.isprintable, text)).split())
    return line if len(line) <= most else line[: most - 1] + "…"


def legible(colour: str) -> str:
    """The same hue, darkened if it is too pale to read as text."""
    linear = np.array(to_rgb(colour)) ** 2.2
    luminance = linear @ (0.2126, 0.7152, 0.0722)
    if luminance <= BRIGHTEST_TEXT:
        return colour
    return to_hex(tuple((linear * BRIGHTEST_TEXT / luminance) ** (1 / 2.2)))


def _spread(wanted: Floats, line: float) -> Floats:
    """Rising heights between 0 and 1, each at least a line above the last and near where it is wanted."""
    offsets = line * np.arange(len(wanted))
    up, down = np.maximum.accumulate(wanted - offsets), np.minimum.accumulate((wanted - offsets)[::-1])[::-1]
    return np.asarray(np.clip((up + down) / 2, 0, 1 - offsets[-1]) + offsets)


def label_lines(axes: Axes, labels: Sequence[tuple[float, str, str]]) -> None:
    """Write (y, text, colour) beside the right edge. Call it last.

    Labels that would touch are moved apart. If that takes one away from its line, leaders join them all.
    """
    if not labels:
        return
    across, up = (axes.figure.dpi / 72 / length for length in axes.bbox.size)  # one point, as a share of the axes
    axes.get_ylim()  # settles the limits, which the transform below depends on
    to_axes, edge = axes.transData + axes.transAxes.inverted(), axes.get_xlim()[1]
    ends, texts, colours = zip(*sorted(labels), strict=True)
    wanted = np.clip(to_axes.transform([(edge, y) for y in ends])[:, 1], 0, 1)
    heights, x = _spread(wanted, 1.15 * FONT_SIZE * up), 1 + 3 * across
    if np.abs(heights - wanted).max() > 0.7 * FONT_SIZE * up:
        x = 1 + 13 * across
        leaders = [[(1, end), (x - 2 * across, height)] for end, height in zip(wanted, heights, strict=True)]
        lines = LineCollection(leaders, colors=colours, linewidths=0.5, transform=axes.transAxes, clip_on=False)
        axes.add_collection(lines, autolim=False)
    for height, text, colour in zip(heights, texts, colours, strict=True):
        axes.text(x, height, text, color=legible(colour), va="center", transform=axes.transAxes)
