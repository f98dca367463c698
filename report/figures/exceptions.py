"""Returns against the headline's VaR and ES; the rolling count in its zones, and the daily monitor."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from riskbrief.analysis.measures import MAIN_ES, MAIN_VAR
from riskbrief.analysis.results import Chapter, Results
from riskbrief.report import formats
from riskbrief.report.figures import kit
from riskbrief.report.figures.kit import canvas, date_axis, days, label_lines, numbers, percent_axis, value_axis
from riskbrief.report.figures.readout import readout


def returns_against_var(results: Results) -> Figure:
    tables = results.chapters["exceptions"].tables
    lines, exceptions = tables["returns_against_var"], tables["exceptions"]
    figure, (axes,) = canvas(2.9, right=0.8)
    dates, var, es = days(lines["date"]), -numbers(lines[MAIN_VAR.name]), -numbers(lines[MAIN_ES.name])
    axes.plot(dates, lines["realized"], color=kit.GREY, linewidth=0.4)
    axes.plot(dates, es, color=kit.ORANGE, linewidth=2.2, alpha=0.4)
    axes.plot(dates, var, color=kit.BLUE, linewidth=0.8)
    axes.plot(days(exceptions["date"]), exceptions["realized"], "v", color=kit.RED, mec="white", mew=0.3, ms=5)
    readout(axes, lines["date"], {"Return": lines["realized"], "99% VaR": -var, "97.5% ES": -es})
    axes.set_title("Daily log return; a triangle marks an exception")
    date_axis(axes)
    percent_axis(axes, most=7)
    label_lines(axes, [(0, "Return", kit.GREY), (var[-1], "99% VaR", kit.BLUE), (es[-1], "97.5% ES", kit.ORANGE)])
    return figure


def monitors(results: Results) -> Figure:
    chapter = results.chapters["exceptions"]
    rolling = "rolling_exceptions" in chapter.tables
    figure, axes = canvas(2.1, (5, 4) if rolling else 1, right=0.45, gap=0.95)
    if rolling:
        _rolling_count(axes[0], chapter)
    _e_process(axes[-1], chapter)
    return figure


def _rolling_count(axes: Axes, chapter: Chapter) -> None:
    counts = chapter.tables["rolling_exceptions"]
    amber, red, highest = numbers([chapter.values[name] for name in ("amber_from", "red_from", "highest_count")])
    edges = [-0.5, amber - 0.5, red - 0.5, max(red, highest) + 2]
    zones = list(zip(kit.ZONE_TINTS, edges, edges[1:], strict=False))
    for zone, low, high in zones:
        axes.axhspan(low, high, color=kit.ZONE_TINTS[zone], linewidth=0, zorder=0)
    axes.step(days(counts["date"]), counts["exceptions"], where="post", color=kit.BLUE)
    axes.set(ylim=(edges[0], edges[-1]), title=f"Exceptions in the last {chapter.values['recent_days']} days")
    readout(axes, counts["date"], {"Exceptions": counts["exceptions"]}, formats.number)
    axes.grid(False)
    date_axis(axes, most=6)
    value_axis(axes)
    label_lines(axes, [((low + high) / 2, zone.capitalize(), kit.INK) for zone, low, high in zones])


def _e_process(axes: Axes, chapter: Chapter) -> None:
    path = chapter.tables["monitor_path"]
    (alert,), wealth = numbers([chapter.values["monitor_alert_from"]]), numbers(path["e_value"])
    axes.plot(days(path["date"]), wealth, color=kit.BLUE)
    readout(axes, path["date"], {"E-process": wealth}, lambda value: formats.number(value, 2))
    axes.axhline(alert, color=kit.RED, linestyle="--", linewidth=0.8)
    limits = min(wealth.min(), 0.5) / 1.5, max(wealth.max(), alert) * 2
    axes.set(yscale="log", ylim=limits, title="E-process (log scale)")
    axes.yaxis.set_major_locator(LogLocator(numticks=5))
    axes.yaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_major_formatter(FuncFormatter(lambda at, _: formats.plain(at) if at < 1e5 else f"{at:.0e}"))
    date_axis(axes, most=3)
    label_lines(axes, [(alert, "Alert", kit.RED)])


FIGURES = {"returns-against-var": returns_against_var, "exception-monitors": monitors}
