"""Profit and loss against somebody else's VaR."""

from matplotlib.figure import Figure

from riskbrief.analysis.results import Results
from riskbrief.report import formats
from riskbrief.report.figures import kit
from riskbrief.report.figures.kit import canvas, date_axis, days, label_lines, money_axis, numbers
from riskbrief.report.figures.readout import readout


def pnl_against_var(results: Results) -> Figure:
    summary = results.chapters["summary"]
    lines = summary.tables["pnl_against_var"]
    exceptions = results.chapters["exceptions"].tables["exceptions"]
    figure, (axes,) = canvas(3.3, left=0.55, right=0.45, top=0.08)
    dates, var = days(lines["date"]), -numbers(lines["var"])
    axes.plot(dates, lines["pnl"], color=kit.GREY, linewidth=0.4)
    axes.plot(dates, var, color=kit.BLUE, linewidth=0.8)
    axes.plot(days(exceptions["date"]), exceptions["pnl"], "v", color=kit.RED, mec="white", mew=0.3, ms=5)
    decimals = int(summary.values["decimals"] or 0)
    shown = {"Profit or loss": lines["pnl"], "VaR": lines["var"]}
    readout(axes, lines["date"], shown, lambda value: formats.number(value, decimals))
    date_axis(axes)
    money_axis(axes)
    label_lines(axes, [(0, "P&L", kit.GREY), (var[-1], "VaR", kit.BLUE)])
    return figure


FIGURES = {"pnl-against-var": pnl_against_var}
