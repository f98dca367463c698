"""The returns over ten days, against the VaR that was forecast for them."""

from matplotlib.figure import Figure

from riskbrief.analysis.measures import MAIN_VAR
from riskbrief.analysis.results import Results
from riskbrief.report.figures import kit
from riskbrief.report.figures.kit import canvas, date_axis, days, label_lines, numbers, percent_axis
from riskbrief.report.figures.readout import readout


def returns_against_var(results: Results) -> Figure | None:
    chapter = results.chapters["horizons"]
    if chapter.findings["ten_day_coverage"] == "not tested":
        return None
    lines = chapter.tables["horizon_chart"]
    figure, (axes,) = canvas(2.4, right=0.8)
    dates, var = days(lines["date"]), -numbers(lines[MAIN_VAR.name])
    axes.plot(dates, lines["realized"], color=kit.GREY, linewidth=0.5)
    axes.plot(dates, var, color=kit.BLUE, linewidth=0.8)
    readout(axes, lines["date"], {"Return": lines["realized"], "99% VaR": -var})
    axes.set_title("Log return of the position over the ten days to each date")
    date_axis(axes)
    percent_axis(axes, most=7)
    label_lines(axes, [(0, "Return", kit.GREY), (var[-1], "99% VaR", kit.BLUE)])
    return figure


FIGURES = {"horizons-chart": returns_against_var}
