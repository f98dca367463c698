"""The look that all charts share: sizes, colours, axes and direct labels."""

import datetime
from collections.abc import Callable, Sequence
from typing import Any, Literal

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.ticker import FuncFormatter, MaxNLocator

from analysis.arrays import Floats
from analysis.results import Results
from report import formats
from report.fonts import FAMILIES, font_files

Draw = Callable[[Results], Figure | None]

WIDTH = 6.7  # inches: the text width of the PDF, so that charts print at their own size
FONT_SIZE = 8.5

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart, with neutral tones.
INK, GREY, LIGHT = "#1f2933", "#7b8794", "#dfe3e8"
BLUE, SKY, GREEN, ORANGE, RED, PURPLE = "#0072b2", "#56b4e9", "#009e73", "#e69f00", "#d55e00", "#cc79a7"
PALETTE = (BLUE, GREY, ORANGE, INK, GREEN, SKY, PURPLE, RED, "#882255", "#999933")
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


def _apply_style() -> None:
    mpl.rcdefaults()
    mpl.rcParams.update(_STYLE)
    fontManager.ttflist = []
    for path in font_files():
        fontManager.addfont(path)


_apply_style()


def canvas(
    height: float,
    columns: int | Sequence[float] = 1,
    rows: int | Sequence[float] = 1,
    *,
    width: float = WIDTH,
    left: float = 0.42,
    right: float = 0.1,
    top: float = 0.24,
    bottom: float = 0.26,
    gap: float = 0.55,
) -> tuple[Figure, list[Axes]]:
    """A figure and its axes, row by row. Lengths are inches; `columns` and `rows` are counts or relative sizes.

    Margins are fixed because measuring them doubles the time to draw. An x label needs a `bottom` of 0.42.
    """
    figure = Figure(figsize=(width, height))
    across = _spans(columns, left, width - right, gap)
    down = _spans(rows, top, height - bottom, gap)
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
        ticks = np.arange(first.astype(f"datetime64[{unit}]"), last.astype(f"datetime64[{unit}]") + 1)
        ticks = ticks[(ticks.astype(int) + (1970 if unit == "Y" else 0)) % step == 0].astype("datetime64[D]")
        ticks = ticks[ticks >= first]
        if len(ticks) <= most:
            break
    axes.set_xticks(ticks.astype(float), [_date_label(tick, unit) for tick in ticks.tolist()])


def _date_label(tick: datetime.date, unit: str) -> str:
    number, month, year = formats.day(tick).split()
    return {"D": f"{number} {month}", "M": f"{month} {year}", "Y": year}[unit]


def value_axis(axes: Axes, which: Literal["x", "y"] = "y", *, scale: float = 1, unit: str = "", most: int = 5) -> None:
    """A few round ticks, written as the tables write them."""
    axis = axes.xaxis if which == "x" else axes.yaxis
    axis.set_major_locator(MaxNLocator(most, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(FuncFormatter(lambda value, _: formats.plain(round(value * scale, 9)) + unit))


def percent_axis(axes: Axes, which: Literal["x", "y"] = "y", *, most: int = 5) -> None:
    """Show fractions as percentages."""
    value_axis(axes, which, scale=100, unit="%", most=most)


def label_lines(axes: Axes, labels: Sequence[tuple[float, str, str]]) -> None:
    """Write (y, text, colour) beside the right edge, moved apart where they would touch. Call it last."""
    line = 1.15 * FONT_SIZE / 72 * axes.figure.dpi / axes.bbox.height
    axes.get_ylim()  # settles the limits, which the transform below depends on
    to_axes = axes.transData + axes.transAxes.inverted()
    x = axes.get_xlim()[1]
    placed = sorted((float(np.clip(to_axes.transform((x, y))[1], 0, 1)), text, colour) for y, text, colour in labels)
    offsets = line * np.arange(len(placed))
    heights = np.maximum.accumulate(np.array([each[0] for each in placed]) - offsets)
    heights = np.minimum(heights, 1 - line * (len(placed) - 1)) + offsets
    for height, (_, text, colour) in zip(heights, placed, strict=True):
        axes.text(1.01, height, text, color=colour, va="center", transform=axes.transAxes)
