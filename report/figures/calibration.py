"""The reliability diagram of the headline, and the Murphy diagram of every model."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from riskbrief.analysis.results import Chapter, Results, Table
from riskbrief.report.figures import kit
from riskbrief.report.figures.kit import canvas, model_colour, percent_axis, value_axis


def diagrams(results: Results) -> Figure:
    figure, (left, right) = canvas(2.8, (5, 6), right=0.15, bottom=0.42, gap=0.6)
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
    """The headline against the base rate. The curves lie too close together to name each of the others."""
    scores = results.chapters["calibration"].tables["murphy"]
    blue, top = model_colour(results, "headline"), 1.18 * max(scores["elementary_score"])
    styles = {"headline": (blue, 1.7, "-", 4), "base_rate": (kit.INK, 1.1, "--", 3)}
    for model in dict.fromkeys(scores["model"]):
        curve = scores.where(model=model)
        colour, width, dashes, layer = styles.get(model, (kit.GREY, 0.4, "-", 2))
        axes.plot(curve["cost_ratio"], curve["elementary_score"], color=colour, lw=width, ls=dashes, zorder=layer)
    _name_peak(axes, scores.where(model="base_rate"), "Base rate", kit.INK, 0.95 * top)
    _name_peak(axes, scores.where(model="headline"), "Headline", blue, 0.18 * top)
    axes.set(xscale="log", ylim=(0, top), title="Murphy: score of alarms (lower is better)")
    axes.set_xlabel("Cost of a miss, in false alarms")
    axes.set_xticks([1, 2, 5, 10, 20, 50, 100], ["1", "2", "5", "10", "20", "50", "100"])
    axes.xaxis.set_minor_locator(NullLocator())
    value_axis(axes)


def _name_peak(axes: Axes, curve: Table, name: str, colour: str, height: float) -> None:
    """A name above or below the curve's highest point, with a leader to it."""
    score, ratio = max(zip(curve["elementary_score"], curve["cost_ratio"], strict=True))
    axes.plot([ratio, ratio], [score, height], color=colour, linewidth=0.5)
    side, shift = ("left", 3) if ratio < 30 else ("right", -3)
    axes.annotate(name, (ratio, height), (shift, 0), textcoords="offset points", color=colour, ha=side, va="center")


FIGURES = {"calibration-diagrams": diagrams}
