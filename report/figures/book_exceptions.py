"""A book's profit and loss against its VaR, and the same monitors as a series has."""

import numpy as np
from matplotlib.figure import Figure

from riskbrief.analysis.results import Results
from riskbrief.report import formats
from riskbrief.report.figures import kit
from riskbrief.report.figures.exceptions import monitors
from riskbrief.report.figures.kit import canvas, date_axis, days, label_lines, money_axis, numbers
from riskbrief.report.figures.readout import readout


def pnl_against_var(results: Results) -> Figure:
    tables = results.chapters["exceptions"].tables
    lines, exceptions = tables["pnl_against_var"], tables["exceptions"].where(in_record=True)
    figure, (axes,) = canvas(2.4, left=0.5, right=0.65, top=0.08)
    dates, var = days(lines["date"]), -numbers(lines["var_99"])
    axes.plot(dates, lines["pnl"], color=kit.GREY, linewidth=0.4)
    axes.plot(dates, var, color=kit.BLUE, linewidth=0.8)
    axes.plot(days(exceptions["date"]), exceptions["pnl"], "v", color=kit.RED, mec="white", mew=0.3, ms=5)
    edges = np.flatnonzero(np.diff(lines["as_held"], prepend=False, append=False))
    for start, stop in edges.reshape(-1, 2):
        axes.axvspan(dates[start] - 1, dates[stop - 1] + 1, color=kit.SKY, alpha=0.2, linewidth=0, zorder=0)
    readout(axes, lines["date"], {"Profit or loss": lines["pnl"], "99% VaR": -var}, formats.number)
    date_axis(axes)
    money_axis(axes)
    label_lines(axes, [(var[-1], "99% VaR", kit.BLUE)])
    return figure


FIGURES = {"pnl-against-var": pnl_against_var, "exception-monitors": monitors}
