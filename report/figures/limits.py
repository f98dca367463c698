"""Each limit's use over the year, with the limit and its warning level drawn."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from riskbrief.analysis.results import Results, Table
from riskbrief.report.figures import kit
from riskbrief.report.figures.kit import BLUE, GREY, ORANGE, RED, days, numbers
from riskbrief.report.figures.readout import readout

MOST_DRAWN = 6


def limit_use(results: Results) -> Figure | None:
    tables = results.chapters["limits"].tables
    drawn = [row for row in tables["limits"].rows if row["has_chart"]][:MOST_DRAWN]
    if not drawn:
        return None
    columns = min(len(drawn), 2)
    rows = -(-len(drawn) // columns)
    figure, panels = kit.canvas(0.2 + 1.6 * rows, columns, rows, left=0.48, right=0.6, gap=1.1)
    for axes, row in zip(panels, drawn, strict=False):
        record, before = (tables[name].where(limit=row["limit"]) for name in ("limit_history", "before_the_record"))
        _panel(axes, record, before, row["warning"], most_dates=8 // columns)
        axes.set_title(kit.shortened(row["limit"], 40))
    for axes in panels[len(drawn) :]:
        axes.remove()
    return figure


def _panel(axes: Axes, record: Table, before: Table, warning: float, *, most_dates: int) -> None:
    when, use, reported = days(record["date"]), numbers(record["use"]), np.array(record["basis"]) == "reported"
    axes.plot(days(before["date"]), numbers(before["use"]), color=GREY, linewidth=0.7)
    axes.plot(when, use, color=BLUE)
    axes.plot(when[reported], use[reported], "o", color=BLUE, markersize=2.2)
    axes.plot(when[~reported], use[~reported], "o", color=BLUE, markersize=2.8, mfc="white", mew=0.6)
    readout(axes, record["date"], {"Use": use, "Recomputed": ~reported})
    axes.axhline(1, color=RED, linewidth=1)
    axes.axhline(warning, color=ORANGE, linewidth=0.8, linestyle="--")
    axes.set_ylim(0, 1.08 * np.nanmax([1, *use, *before["use"]]))
    kit.date_axis(axes, most=most_dates)
    kit.percent_axis(axes)
    kit.label_lines(axes, [(1, "Limit", RED), *([(warning, "Warning", ORANGE)] if warning < 1 else [])])


FIGURES = {"limit-use": limit_use}
