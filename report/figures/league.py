"""Each model's cumulative gain over the benchmark."""

from functools import partial

from matplotlib.figure import Figure

from riskbrief.analysis.results import Results
from riskbrief.report import formats
from riskbrief.report.figures.kit import canvas, date_axis, days, label_lines, model_colour, numbers, percent_axis
from riskbrief.report.figures.readout import readout


def cumulative_gain(results: Results) -> Figure:
    chapter = results.chapters["league"]
    paths, benchmark = chapter.tables["cumulative_gain"], str(chapter.values["benchmark"])
    figure, (axes,) = canvas(3.0, right=1.55)
    axes.axhline(0, color=model_colour(results, benchmark), linewidth=0.8)
    labels = [(0.0, results.models[benchmark], model_colour(results, benchmark))]
    for model in dict.fromkeys(paths["model"]):
        if model == results.settings.forecast.model:  # the headline's line is the same
            continue
        path, colour, headline = paths.where(model=model), model_colour(results, model), model == "headline"
        axes.plot(days(path["date"]), path["gain"], color=colour, lw=1.6 if headline else 0.8, zorder=2 + headline)
        readout(axes, path["date"], {results.models[model]: path["gain"]}, partial(formats.percent, sign=True))
        end = path["gain"][-1]
        labels.append((end, f"{results.models[model]} {formats.percent(end, sign=True)}", colour))
    if chapter.tables["off_chart"].rows:
        floor, top = numbers([chapter.values["chart_floor"], max(0, *paths["gain"])])
        axes.set_ylim(floor - 0.03 * (top - floor), top + 0.05 * (top - floor))
    axes.set_title(f"Pinball loss saved so far, as a share of the total of {results.models[benchmark]}")
    date_axis(axes)
    percent_axis(axes, most=7)
    label_lines(axes, labels)
    return figure


FIGURES = {"cumulative-gain": cumulative_gain}
