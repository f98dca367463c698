"""How far the price stood below its earlier high."""

from matplotlib.figure import Figure

from riskbrief.analysis.results import Results
from riskbrief.report.figures import kit
from riskbrief.report.figures.kit import canvas, date_axis, days, numbers, percent_axis
from riskbrief.report.figures.readout import readout


def below_peak(results: Results) -> Figure | None:
    tables = results.chapters["worst_days"].tables
    if "drawdowns" not in tables:
        return None
    line, falls = tables["below_peak"], tables["drawdowns"]
    figure, (axes,) = canvas(2.0)
    axes.plot(days(line["date"]), -numbers(line["depth"]), color=kit.BLUE, linewidth=0.7)
    axes.plot(days(falls["trough"]), -numbers(falls["depth"]), "o", color=kit.RED)
    short = results.settings.report.is_short
    axes.set_title(
        "The close’s rise from its lowest so far, as a loss" if short else "Close against its highest so far"
    )
    readout(axes, line["date"], {"Above the low" if short else "Below the peak": line["depth"]})
    date_axis(axes)
    percent_axis(axes, most=5)
    return figure


FIGURES = {"below-peak": below_peak}
