"""The closes and their returns, the tails of those returns, and their memory."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from riskbrief.analysis.results import Chapter, Results
from riskbrief.report import formats
from riskbrief.report.figures.kit import (
    BLUE,
    GREY,
    INK,
    LIGHT,
    SKY,
    canvas,
    date_axis,
    days,
    numbers,
    percent_axis,
    value_axis,
)
from riskbrief.report.figures.readout import readout

FLOOR = 0.3  # days: the foot of the logarithmic axis


def history(results: Results) -> Figure:
    tables = results.chapters["returns"].tables
    figure, (closes, returns) = canvas(3.8, rows=2, left=0.55)
    closes.plot(days(tables["01_prices"]["date"]), tables["01_prices"]["close"], color=INK, linewidth=0.7)
    closes.set_title("Close")
    value_axis(closes)
    readout(closes, tables["01_prices"]["date"], {"Close": tables["01_prices"]["close"]}, formats.plain)
    returns.plot(days(tables["02_returns"]["date"]), tables["02_returns"]["return"], color=BLUE, linewidth=0.4)
    returns.set_title("Daily log return")
    percent_axis(returns)
    readout(returns, tables["02_returns"]["date"], {"Log return": tables["02_returns"]["return"]})
    for axes in (closes, returns):
        date_axis(axes)
    return figure


def shape(results: Results) -> Figure:
    figure, (tails, memory) = canvas(2.3, 2, left=0.55, bottom=0.42)
    _tails(tails, results.chapters["returns"])
    _memory(memory, results.chapters["returns"])
    return figure


def _tails(axes: Axes, chapter: Chapter) -> None:
    bins = chapter.tables["histogram"]
    edges, foot = numbers([*bins["low"], bins["high"][-1]]), np.log10(FLOOR)
    # Logarithms on a plain axis: a logarithmic one takes three times as long to draw.
    seen, normal = (np.log10(np.maximum(bins[name], FLOOR / 10)) for name in ("days", "normal_days"))
    axes.fill_between(edges, [*seen, seen[-1]], foot - 1, step="post", color=SKY, linewidth=0)
    axes.plot((edges[:-1] + edges[1:]) / 2, normal, color=INK)
    powers = range(int(seen.max() + 0.3) + 1)
    axes.set_yticks(powers, [formats.number(10**power) for power in powers])
    axes.set(ylim=(foot, max(seen.max(), normal.max()) + 0.3), xlabel="Log return")
    axes.set_title("Days: seen (bars) and under a normal curve (line)")
    percent_axis(axes, "x")


def _memory(axes: Axes, chapter: Chapter) -> None:
    lags, chance = chapter.tables["autocorrelation"], numbers([chapter.values["chance_correlation"]])[0]
    axes.axhspan(-chance, chance, color=LIGHT, linewidth=0)
    axes.plot(lags["lag"], numbers(lags["absolute_return"]), color=BLUE, linewidth=1.6)
    axes.plot(lags["lag"], lags["return"], color=GREY, linewidth=0.7)
    axes.set_title("Autocorrelation: sizes (thick) and returns (thin)")
    axes.set_xlabel("Days apart")
    value_axis(axes, most=4)
    value_axis(axes, "x", most=4)


FIGURES = {"returns-history": history, "returns-shape": shape}
