"""Charts of the two networks."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from riskbrief.analysis.results import Results, Table
from riskbrief.report import formats
from riskbrief.report.figures.kit import (
    GREY,
    INK,
    canvas,
    date_axis,
    days,
    label_lines,
    model_colour,
    numbers,
    percent_axis,
)

MODELS = ("cluster_net", "quantile_net")
LAGS = (5, 4, 3, 2, 1)
# Each panel's title, then its lines as (inputs, horizon, label, style).
QUESTIONS = {
    "five returns": [("latest", 1, "Latest", "-"), ("published", 1, "Published", "--")],
    "calm and shaky": [("shaky", 1, "Shaky", "-"), ("calm", 1, "Calm", "--")],
    "horizons": [("latest", 1, "1 day", "-"), ("latest", 5, "5 days", "--"), ("latest", 10, "10 days", ":")],
}
LEVEL_TICKS = (0.01, 0.5, 0.99)


def _table(results: Results, name: str) -> Table:
    return results.chapters["network"].tables[f"network_{name}"]


def fan(results: Results) -> Figure | None:
    if "network_fan" not in results.chapters["network"].tables:
        return None
    bands, colour = _table(results, "fan"), model_colour(results, "quantile_net")
    figure, (axes,) = canvas(2.6, right=1.25)
    when = days(bands["target_date"])
    for low, high in (("quantile_1", "quantile_99"), ("quantile_10", "quantile_90")):
        axes.fill_between(when, bands[low], bands[high], color=colour, alpha=0.22, linewidth=0)
    axes.plot(when, numbers(bands["realized"]), "o", color=INK, markersize=1.5, markeredgewidth=0)
    recipe = model_colour(results, "cluster_net")
    axes.plot(when, bands["cluster_net_quantile_1"], color=recipe, linewidth=0.8)
    axes.set_title("Log return")
    date_axis(axes)
    percent_axis(axes, most=7)
    edges = [(bands[f"quantile_{level}"][-1], f"{level}%", colour) for level in (1, 10, 90, 99)]
    label_lines(axes, [*edges, (bands["cluster_net_quantile_1"][-1], "Cluster network, 1%", recipe)])
    return figure


def _mean_returns(axes: Axes, clusters: Table) -> None:
    for column, lag in enumerate(LAGS):
        for cluster, mean in zip(clusters["cluster"], clusters[f"return_{lag}"], strict=True):
            text = formats.percent(mean, unit=False)
            axes.text(column, cluster, text, ha="right", va="center_baseline", size=7.5)
    axes.set_xlim(-0.8, len(LAGS) - 0.7)
    axes.set_xticks([-0.15, len(LAGS) - 1.15], ["Earliest", "Latest"])
    axes.set_yticks(clusters["cluster"], [formats.counted(rows, "row") for rows in clusters["rows"]], size=7.5)
    axes.set_title("Mean of each of the five returns (%)")


def _next_returns(axes: Axes, clusters: Table, colour: str) -> None:
    for low, high, thickness in (("quantile_1", "quantile_99", 0.9), ("quantile_10", "quantile_90", 4)):
        spans = [[(row[low], row["cluster"]), (row[high], row["cluster"])] for row in clusters.rows]
        axes.add_collection(LineCollection(spans, color=colour, linewidth=thickness))
    axes.plot(clusters["quantile_10"], clusters["cluster"], "|", color=colour)  # a cluster of one row has no range
    axes.axvline(0, color=GREY, linewidth=0.5)
    axes.autoscale_view()
    axes.set_yticks([])
    axes.set_title("The next return: 10% to 90% (thick), and 1% to 99%")
    percent_axis(axes, "x", most=6)


def clusters(results: Results) -> Figure:
    found = _table(results, "clusters")
    figure, (inputs, outcomes) = canvas(2.1, (2, 3), left=0.7, gap=0.3)
    _mean_returns(inputs, found)
    _next_returns(outcomes, found, model_colour(results, "cluster_net"))
    for axes in (inputs, outcomes):
        axes.set_ylim(len(found["cluster"]) + 0.7, 0.4)
        axes.grid(visible=False)
    return figure


def _log_odds(levels: Sequence[float]) -> list[float]:
    """Where levels stand on the axis, which stretches both tails."""
    return [float(np.log(level / (1 - level))) for level in levels]


def _question(axes: Axes, curves: Table, question: str, colour: str) -> list[tuple[float, str, str]]:
    """Draws one panel, and gives the labels of its lines."""
    labels = []
    for inputs, horizon, label, style in QUESTIONS[question]:
        curve = curves.where(inputs=inputs, horizon=horizon)
        axes.plot(_log_odds(curve["level"]), curve["quantile"], style, color=colour)
        labels.append((curve["quantile"][-1], label, colour))
    axes.set_xticks(_log_odds(LEVEL_TICKS), [formats.level(level) for level in LEVEL_TICKS])
    percent_axis(axes, most=6)
    return labels


def answers(results: Results) -> Figure:
    figure, panels = canvas(3.9, len(QUESTIONS), len(MODELS), right=0.64, gap=1.06)
    top, bottom = panels[: len(QUESTIONS)], panels[len(QUESTIONS) :]
    labels = {}
    for question, *column in zip(QUESTIONS, top, bottom, strict=True):
        column[1].sharey(column[0])
        for model, axes in zip(MODELS, column, strict=True):
            curves = _table(results, "curves").where(model=model)
            labels[axes] = _question(axes, curves, question, model_colour(results, model))
            axes.set_title(f"{results.models[model]}: {question}")
    for axes, ends in labels.items():
        label_lines(axes, ends)
    return figure


FIGURES = {"network-fan": fan, "network-clusters": clusters, "network-answers": answers}
