"""The chart on a book's page one, at the width of a page and of a phone."""

from functools import partial

import numpy as np
from matplotlib.figure import Figure

from riskbrief.analysis.results import Results
from riskbrief.report import formats
from riskbrief.report.figures.kit import BLUE, GREY, RED, WIDTH, canvas, date_axis, days, money_axis, numbers
from riskbrief.report.figures.readout import readout
from riskbrief.report.figures.recent_days import PHONE_WIDTH


def recent_days(results: Results, width: float = WIDTH) -> Figure:
    recent = results.chapters["recent_days"].tables["recent_days"]
    when, pnl, var = days(recent["date"]), numbers(recent["realized"]), numbers(recent["var_99"])
    figure, (axes,) = canvas(2.0 if width == PHONE_WIDTH else 1.5, width=width, left=0.5, right=0.62, top=0.08)
    stems = np.column_stack([np.zeros_like(pnl), pnl, np.full_like(pnl, np.nan)])
    axes.plot(np.repeat(when, 3), stems.ravel(), color=GREY, linewidth=0.13 * width, solid_capstyle="butt")
    axes.plot(when, -var, color=BLUE, marker="o", markevery=[-1])
    hit = np.array(recent["exception"])
    axes.plot(when[hit], pnl[hit], "v", color=RED, markersize=5)
    axes.annotate(
        "99% VaR", (when[-1], -var[-1]), (6, 0), textcoords="offset points", va="center", color=BLUE, weight="bold"
    )
    readout(axes, recent["date"], {"Profit or loss": pnl, "99% VaR": var, "Exception": hit}, formats.number)
    axes.margins(y=0.08)
    date_axis(axes, most=round(width))
    money_axis(axes)
    return figure


FIGURES = {"book-recent-days": recent_days, "book-recent-days-narrow": partial(recent_days, width=PHONE_WIDTH)}
