"""Page one's chart, at the width of a page and of a phone."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from riskbrief.analysis.arrays import Floats
from riskbrief.analysis.measures import MAIN_VAR
from riskbrief.analysis.position import share_of_value
from riskbrief.analysis.results import Results, Table
from riskbrief.report import formats
from riskbrief.report.figures.kit import BLUE, GREY, RED, WIDTH, canvas, date_axis, days, numbers, percent_axis
from riskbrief.report.figures.readout import readout

PHONE_WIDTH = 3.5


def plot_days(axes: Axes, recent: Table, realized: Floats, var: Floats, label: str, width: float) -> None:
    """Draw each day's result against its VaR, in any unit."""
    when, hit = days(recent["date"]), np.array(recent["exception"])
    # One line broken at gaps draws far faster than a bar for each day.
    stems = np.column_stack([np.zeros_like(realized), realized, np.full_like(realized, np.nan)])
    axes.plot(np.repeat(when, 3), stems.ravel(), color=GREY, linewidth=0.13 * width, solid_capstyle="butt")
    axes.plot(when, -var, color=BLUE, marker="o", markevery=[-1])
    axes.plot(when[hit], realized[hit], "v", color=RED, markersize=5)
    axes.annotate(
        label, (when[-1], -var[-1]), (6, 0), textcoords="offset points", va="center", color=BLUE, weight="bold"
    )
    axes.margins(y=0.08)
    date_axis(axes, most=round(width))


def recent_days(results: Results, width: float = WIDTH) -> Figure:
    recent = results.chapters["recent_days"].tables["recent_days"]
    lost = np.vectorize(partial(share_of_value, position=results.settings.report.position))
    realized, var = -lost(-numbers(recent["realized"])), lost(numbers(recent[MAIN_VAR.name]))
    figure, (axes,) = canvas(2.3 if width == PHONE_WIDTH else 3.0, width=width, right=0.62, top=0.08)
    plot_days(axes, recent, realized, var, f"99% VaR\n{formats.percent(var[-1], 2)}", width)
    readout(axes, recent["date"], {"Gain or loss": realized, "99% VaR": var, "Exception": recent["exception"]})
    percent_axis(axes, most=6)
    return figure


FIGURES = {"recent-days": recent_days, "recent-days-narrow": partial(recent_days, width=PHONE_WIDTH)}
