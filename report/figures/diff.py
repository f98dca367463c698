"""The diff's charts: the old edition's line under the new one's, over all their days and over the last few."""

from collections.abc import Callable
from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from riskbrief.analysis.measures import MAIN_VAR
from riskbrief.analysis.position import share_of_value
from riskbrief.analysis.results import Results, Table
from riskbrief.report import formats
from riskbrief.report.figures.export import as_svg
from riskbrief.report.figures.kit import (
    BLUE,
    ORANGE,
    canvas,
    chart_style,
    date_axis,
    days,
    label_lines,
    money_axis,
    numbers,
    percent_axis,
    value_axis,
)
from riskbrief.report.figures.readout import readout

LAST_DAYS = 20

Line = tuple[list[str], list[float]]  # dates and values


def _table(results: Results, name: str) -> Table:
    return next(chapter.tables[name] for chapter in results.chapters.values() if name in chapter.tables)


def _overlaid(old: Line, new: Line, y_axis: Callable[[Axes], None], words: Callable[[float], str]) -> Figure:
    figure, (whole, recent) = canvas(2.1, columns=(3, 2), left=0.52, right=0.5, gap=0.6)
    since = max(days(dates[-LAST_DAYS:])[0] for dates, _ in (old, new))
    labels = []
    for (dates, column), name, colour, width in ((old, "Old", ORANGE, 2.2), (new, "New", BLUE, 0.8)):
        when, values = days(dates), numbers(column)
        whole.plot(when, values, color=colour, linewidth=0.7 * width, label=name)
        readout(whole, dates, {name: values}, words)
        if (last := when >= since).any():
            recent.plot(when[last], values[last], color=colour, linewidth=1.4 * width)
            recent.plot(when[-1], values[-1], "o", color=colour, markersize=2.5 + 1.6 * width)
            labels.append((values[-1], name, colour))
    whole.set_title("All days")
    whole.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, borderpad=0, borderaxespad=0.4)
    recent.set_title("The last days")
    recent.margins(x=0.04, y=0.08)
    for axes, most in ((whole, 6), (recent, 5)):
        date_axis(axes, most)
        y_axis(axes)
    label_lines(recent, labels)
    return figure


def _var(results: Results) -> Line:
    is_book = results.kind == "book"
    table = _table(results, "book_forecasts" if is_book else "forecasts").where(model="headline")
    var = numbers(table[MAIN_VAR.name]).tolist()
    return table["date"], var if is_book else [share_of_value(each, results.settings.report.position) for each in var]


def _closes(results: Results) -> Line:
    table = _table(results, "01_prices")
    return table["date"], table["close"]


@chart_style()
def draw_overlays(old: Results, new: Results) -> dict[str, str]:
    if new.kind == "book":
        figures = {"var-overlaid": _overlaid(_var(old), _var(new), money_axis, formats.number)}
    else:
        figures = {
            "var-overlaid": _overlaid(_var(old), _var(new), percent_axis, partial(formats.percent, digits=2)),
            "closes-overlaid": _overlaid(_closes(old), _closes(new), value_axis, formats.plain),
        }
    return {name: as_svg(figure, name) for name, figure in figures.items()}
