"""The diff's charts: the old edition's line under the new one's, over all their days and over the last few."""

from collections.abc import Callable

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from riskbrief.analysis.measures import MAIN_VAR
from riskbrief.analysis.results import Results, Table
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

LAST_DAYS = 20


def _table(results: Results, name: str) -> Table:
    return next(chapter.tables[name] for chapter in results.chapters.values() if name in chapter.tables)


def _overlaid(old: Table, new: Table, column: str, y_axis: Callable[[Axes], None]) -> Figure:
    figure, (whole, recent) = canvas(2.1, columns=(3, 2), left=0.52, right=0.5, gap=0.6)
    since = max(days(each["date"][-LAST_DAYS:])[0] for each in (old, new))
    labels = []
    for table, name, colour, width in ((old, "Old", ORANGE, 2.2), (new, "New", BLUE, 0.8)):
        when, values = days(table["date"]), numbers(table[column])
        whole.plot(when, values, color=colour, linewidth=0.7 * width, label=name)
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


@chart_style()
def draw_overlays(old: Results, new: Results) -> dict[str, str]:
    if new.kind == "book":
        old_var, new_var = (_table(each, "book_forecasts").where(model="headline") for each in (old, new))
        return {"var-overlaid": as_svg(_overlaid(old_var, new_var, "var_99", money_axis), "var-overlaid")}
    old_var, new_var = (_table(each, "forecasts").where(model="headline") for each in (old, new))
    figures = {
        "var-overlaid": _overlaid(old_var, new_var, MAIN_VAR.name, percent_axis),
        "closes-overlaid": _overlaid(_table(old, "01_prices"), _table(new, "01_prices"), "close", value_axis),
    }
    return {name: as_svg(figure, name) for name, figure in figures.items()}
