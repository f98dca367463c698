"""The reliability diagram of the headline, and the Murphy diagram of every model."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from analysis.results import Chapter, Results
from report.figures import kit
from report.figures.kit import canvas, label_lines, model_colour, percent_axis, value_axis

# The forecasts of the chance of a large loss that are not models of the whole distribution.
OTHERS = {"logistic": ("Logistic", kit.PALETTE[-1]), "base_rate": ("Base rate", kit.PALETTE[-2])}


def diagrams(results: Results) -> Figure:
    figure, (left, right) = canvas(2.6, (5, 6), right=1.05, bottom=0.42, gap=0.6)
    _reliability(left, results.chapters["calibration"])
    _murphy(right, results)
    return figure


def _reliability(axes: Axes, chapter: Chapter) -> None:
    curve, band = chapter.tables["reliability_curve"], chapter.tables["reliability_band"]
    forecasts = np.column_stack([curve["lowest_forecast"], curve["highest_forecast"]]).ravel()
    axes.fill_between(band["forecast"], band["low"], band["high"], color=kit.LIGHT, linewidth=0)
    axes.plot([0, forecasts[-1]], [0, forecasts[-1]], color=kit.GREY, linestyle="--", linewidth=0.8)
    axes.plot(forecasts, np.repeat(curve["observed"], 2), color=kit.BLUE, linewidth=1.5)
    axes.set_ylim(0, min(1.3 * max(forecasts[-1], *curve["observed"]), 1.01))
    axes.set(title="Reliability: how often a large loss followed", xlabel="The headline’s forecast")
    percent_axis(axes, "x")
    percent_axis(axes)


def _murphy(axes: Axes, results: Results) -> None:
    scores, labels = results.chapters["calibration"].tables["murphy"], []
    for model in dict.fromkeys(scores["model"]):
        curve = scores.where(model=model)
        label, colour = OTHERS.get(model) or (results.models[model], model_colour(results, model))
        style = {"headline": (1.6, "-", 4), "base_rate": (1.2, "--", 3)}.get(model, (0.6, "-", 2))
        axes.plot(
            curve["cost_ratio"], curve["elementary_score"], color=colour, lw=style[0], ls=style[1], zorder=style[2]
        )
        labels.append((sum(curve["elementary_score"]), label, colour))
    axes.set(xscale="log", ylim=(0, None), title="Murphy: score of alarms (lower is better)")
    axes.set_xlabel("Cost of a miss, in false alarms")
    axes.set_xticks([1, 2, 5, 10, 20, 50, 100], ["1", "2", "5", "10", "20", "50", "100"])
    axes.xaxis.set_minor_locator(NullLocator())
    value_axis(axes)
    # The curves meet at the right edge, so the labels stand in the order of the areas under them.
    label_lines(axes, [(rank * 1e-9, label, colour) for rank, (_, label, colour) in enumerate(sorted(labels))])


FIGURES = {"calibration-diagrams": diagrams}
