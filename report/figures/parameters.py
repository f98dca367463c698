"""The fitted parameters over time."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from riskbrief.analysis.results import Results, Table
from riskbrief.report.figures.kit import canvas, date_axis, days, label_lines, model_colour, value_axis

# Each panel's title, and its lines as (model, parameter, label, line style).
Line = tuple[str, str, str, str]
PANELS: dict[str, list[Line]] = {
    "Persistence": [("garch_t", "persistence", "GARCH-t", "--"), ("gjr_t", "persistence", "GJR-t", "-")],
    "Reaction to a move": [
        ("garch_t", "alpha", "GARCH-t, any", "--"),
        ("gjr_t", "alpha", "GJR-t, any", ":"),
        ("gjr_t", "gamma", "GJR-t, falls", "-"),
    ],
    "Degrees of freedom (fewer: heavier tails)": [("garch_t", "nu", "GARCH-t", "--"), ("gjr_t", "nu", "GJR-t", "-")],
    "Tail width, and weight of implied volatility": [
        ("blend_t", "width", "Blend-t, width", "--"),
        ("quantile_net", "implied_weight", "Network, weight", "-"),
    ],
}
# Beyond this a t is all but normal, and one such fit would flatten the rest of the line.
MOST_DEGREES = 30


def parameters(results: Results) -> Figure | None:
    if results.chapters["parameters"].values["refits"] == 1:
        return None
    fitted = results.chapters["parameters"].tables["parameters"]
    figure, panels = canvas(3.7, 2, 2, right=0.95, gap=1.15)
    for axes, (title, lines) in zip(panels, PANELS.items(), strict=True):
        axes.set_title(title)
        _draw(axes, results, fitted, lines)
    return figure


def _draw(axes: Axes, results: Results, fitted: Table, lines: list[Line]) -> None:
    """Each value holds until the next refit, and the last until the day forecast."""
    labels = []
    for model, parameter, label, style in lines:
        line = fitted.where(model=model, parameter=parameter)
        values = [min(value, MOST_DEGREES) for value in line["value"]] if parameter == "nu" else line["value"]
        if values:
            colour = model_colour(results, model)
            dates = days([*line["date"], results.target_date])
            axes.plot(dates, [*values, values[-1]], style, color=colour, drawstyle="steps-post")
            labels.append((values[-1], label, colour))
    date_axis(axes, most=4)
    value_axis(axes, most=4)
    label_lines(axes, labels)


FIGURES = {"parameters-chart": parameters}
