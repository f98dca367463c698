"""The mean correlation through time, and a heat map of the riskiest positions."""

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from riskbrief.analysis.results import Results
from riskbrief.report import formats
from riskbrief.report.figures.kit import BLUE, INK, RED, canvas, date_axis, days, numbers, shortened, value_axis
from riskbrief.report.figures.readout import readout

DARK_FROM = 0.75


def mean_correlation(results: Results) -> Figure:
    means = results.chapters["correlations"].tables["mean_correlations"]
    figure, (axes,) = canvas(1.5, top=0.08)
    axes.plot(days(means["date"]), numbers(means["mean_correlation"]), color=BLUE, marker="o", markevery=[-1])
    readout(axes, means["date"], {"Mean correlation": means["mean_correlation"]}, lambda mean: formats.number(mean, 2))
    date_axis(axes)
    value_axis(axes)
    return figure


def correlation_map(results: Results) -> Figure | None:
    tables = results.chapters["correlations"].tables
    order, pairs = tables["order"].rows, tables["correlations"]
    if len(order) < 3:
        return None
    cells = np.full((len(order), len(order)), np.nan)
    first, second = np.triu_indices(len(order), 1)
    cells[second, first], cells[first, second] = numbers(pairs["correlation"]), numbers(pairs["year_before"])
    names = [shortened(row["instrument"], 16) + (" (short)" if row["short"] else "") for row in order]
    figure, (axes,) = canvas(0.3 + 0.23 * len(order), left=0.45 + 0.07 * max(map(len, names)), top=0.04)
    colours = LinearSegmentedColormap.from_list("", [RED, "white", BLUE])
    axes.pcolormesh(cells, cmap=colours, vmin=-1, vmax=1, edgecolors="white", linewidth=1)
    for row, column in np.argwhere(np.isfinite(cells)):
        colour = "white" if cells[row, column] > DARK_FROM else INK
        text = formats.number(cells[row, column], scale=100)
        axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", color=colour)
    middles = np.arange(len(order)) + 0.5
    axes.set_yticks(middles, [f"{name}  {number}" for number, name in enumerate(names, 1)])
    axes.set_xticks(middles, [str(number + 1) for number in range(len(order))])
    axes.invert_yaxis()
    axes.grid(False)
    axes.spines["bottom"].set_visible(False)
    axes.tick_params(bottom=False)
    return figure


FIGURES = {"mean-correlation": mean_correlation, "correlation-map": correlation_map}
