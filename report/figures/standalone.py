"""Charts as matplotlib figures that keep their look when they are shown or saved under a user's own settings."""

from functools import partial

from matplotlib.figure import Figure
from matplotlib.font_manager import findfont
from matplotlib.text import Text

from riskbrief.analysis.results import Results
from riskbrief.report.figures.export import charts_of, png_of
from riskbrief.report.figures.kit import Draw, chart_style


def _charts(results: Results) -> dict[str, Draw]:
    return {name: draw for chapter in results.chapters for name, draw in charts_of(results, chapter).items()}


def chart_names(results: Results) -> list[str]:
    return list(_charts(results))


@chart_style()
def standalone_figure(results: Results, name: str) -> Figure | None:
    """Return the chart, or None if these results have no such chart, or lack its numbers."""
    draw = _charts(results).get(name)
    try:
        figure = draw(results) if draw else None
    except KeyError:  # an earlier release did not store what this chart shows
        return None
    if figure:
        figure.draw_without_rendering()  # makes the ticks, which would otherwise take the user's style
        for text in figure.findobj(Text):
            # matplotlib knows the typeface by name only inside `chart_style`.
            text.get_fontproperties().set_file(str(findfont(text.get_fontproperties())))
        vars(figure)["_repr_png_"] = partial(png_of, figure, dpi=110)  # a notebook shows it even without pyplot
    return figure
