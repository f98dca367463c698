"""The chart on a book's page one, at the width of a page and of a phone."""

from functools import partial

from matplotlib.figure import Figure

from riskbrief.analysis.results import Results
from riskbrief.report import formats
from riskbrief.report.figures.kit import WIDTH, canvas, money_axis, numbers
from riskbrief.report.figures.readout import readout
from riskbrief.report.figures.recent_days import PHONE_WIDTH, plot_days


def recent_days(results: Results, width: float = WIDTH) -> Figure:
    recent = results.chapters["recent_days"].tables["recent_days"]
    pnl, var = numbers(recent["realized"]), numbers(recent["var_99"])
    figure, (axes,) = canvas(2.0 if width == PHONE_WIDTH else 1.5, width=width, left=0.5, right=0.62, top=0.08)
    plot_days(axes, recent, pnl, var, "99% VaR", width)
    readout(
        axes, recent["date"], {"Profit or loss": pnl, "99% VaR": var, "Exception": recent["exception"]}, formats.number
    )
    money_axis(axes)
    return figure


FIGURES = {"book-recent-days": recent_days, "book-recent-days-narrow": partial(recent_days, width=PHONE_WIDTH)}
