"""One chart for each step of the large-loss study."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from riskbrief.analysis.arrays import Floats
from riskbrief.analysis.results import Results, Table
from riskbrief.report import formats
from riskbrief.report.figures import kit
from riskbrief.report.figures.kit import BLUE, GREY, INK, LIGHT, RED, canvas, days, numbers

SPLITS = {"train": "Train", "validation": "Validation", "test": "Test"}
RULES = {"never": "Never", "always": "Always", "half": "Threshold 0.50", "break_even": "Break-even", "chosen": "Chosen"}
LOWEST_SKILL = -0.3  # a model far below this would squeeze the rest into a point
SMALLEST_ERROR = 1e-5


def _table(results: Results, name: str) -> Table:
    return results.chapters["study"].tables[name]


def split(results: Results) -> Figure:
    rows = _table(results, "03_dataset")
    dates, losses = days(rows["date"]), numbers(rows["large_loss"]) == 1
    figure, (axes,) = canvas(2.0)
    axes.plot(dates, rows["mean_21"], color=BLUE, linewidth=0.9)
    top = 1.3 * max(rows["mean_21"])
    rug = np.tile([-0.1 * top, -0.02 * top, np.nan], losses.sum())
    axes.plot(dates[losses].repeat(3), rug, color=RED, linewidth=0.4)
    for part in _table(results, "04_split_summary").rows:
        first, last = days([part["from"], part["to"]])
        axes.text((first + last) / 2, 0.96 * top, SPLITS[part["split"]], ha="center", va="top")
        if part["split"] == "validation":
            axes.axvspan(first, last, color=LIGHT, alpha=0.6, linewidth=0)
    axes.set_ylim(-0.12 * top, top)
    axes.set_title("21-day mean absolute return, and below it a mark for each large loss")
    kit.date_axis(axes, most=6)
    kit.percent_axis(axes, most=6)
    axes.set_yticks([tick for tick in axes.get_yticks() if 0 <= tick < 0.85 * top])  # no grid line through the names
    return figure


def _intervals(axes: Axes, places: Floats, low: Floats, high: Floats, colour: str, width: float = 1.6) -> None:
    ends = np.column_stack([low, high, np.full(len(places), np.nan)])
    axes.plot(ends.ravel(), places.repeat(3), color=colour, linewidth=width, solid_capstyle="butt")


def _name_rows(axes: Axes, labels: Sequence[str], title: str) -> None:
    """Names as plain text, which draws faster than ticks do."""
    for place, label in enumerate(labels):
        axes.text(-0.02, place, label, ha="right", va="center", transform=axes.get_yaxis_transform())
    axes.axvline(0, color=GREY, linewidth=0.7, zorder=1)
    axes.set(yticks=[], ylim=(len(labels) - 0.4, -0.6))
    axes.set_title(title)


def inference(results: Results) -> Figure | None:
    if results.chapters["study"].findings["logistic_fit"] != "converged":
        return None
    terms = {name: column[1:] for name, column in _table(results, "05_inference_coefficients").columns.items()}
    places = np.arange(len(terms["label"]), dtype=float)
    figure, (axes,) = canvas(1.7, left=1.0)
    _intervals(axes, places + 0.25, numbers(terms["low"]), numbers(terms["high"]), GREY, 0.8)
    _intervals(axes, places, numbers(terms["block_low"]), numbers(terms["block_high"]), BLUE, 2)
    axes.plot(numbers(terms["coefficient"]), places, "o", color=INK, markersize=4.5)
    title = "Change in log odds for one standard deviation: block bootstrap (thick) and independent days (thin)"
    _name_rows(axes, [str(label) for label in terms["label"]], title)
    kit.value_axis(axes, "x", most=6)
    return figure


def _by_model(axes: Axes, models: Table, values: Floats, colour: str, marker: str) -> None:
    """A mark for each model, with the neighbour models joined in order of k."""
    places, joined = np.arange(len(values)), np.char.startswith(models["model"], "knn_")
    axes.plot(places[joined], values[joined], color=colour)
    axes.plot(places, values, marker, color=colour, markersize=4.5, fillstyle="none" if marker == "s" else "full")
    axes.set_xlim(-0.4, len(values) - 0.6)


def prediction(results: Results) -> Figure:
    figure, (axes,) = canvas(2.2, right=0.75)
    labels = []
    for part, colour, marker in (("train", GREY, "s"), ("validation", BLUE, "o")):
        scores = _table(results, "06b_prediction_scores").where(split=part)
        _by_model(axes, scores, numbers(scores["brier"]), colour, marker)
        labels.append((scores["brier"][-1], SPLITS[part], colour))
    axes.set_xticks(range(len(scores["label"])), scores["label"])
    axes.set_title("Brier score, lower is better: training days (squares) and validation days (dots)")
    kit.value_axis(axes)
    axes.margins(y=0.08)
    kit.label_lines(axes, labels)
    return figure


def bias_variance(results: Results) -> Figure:
    table = _table(results, "07_bias_variance")
    figure, panels = canvas(2.3, 2, right=0.7, bottom=0.42, gap=0.2)
    parts = (("bias_squared", "Bias²", BLUE, "o"), ("variance", "Variance", RED, "s"))
    for axes, size in zip(panels, sorted(set(table["size"])), strict=True):
        models, labels = table.where(size=size), []
        for name, label, colour, marker in parts:
            errors = np.log10(1000 * np.maximum(numbers(models[name]), SMALLEST_ERROR))
            _by_model(axes, models, errors, colour, marker)
            labels.append((np.nan_to_num(errors[-1]), label, colour))
        names = [label.removeprefix("k = ") for label in models["label"]]
        axes.set_xticks(range(len(names)), names, fontsize=kit.FONT_SIZE if len(names) < 8 else 6.5)
        axes.set_yticks([-2, 0, 2], ["0.01", "1", "100"] if axes is panels[0] else [""] * 3)
        axes.set_ylim(-2.2, 2.4)
        axes.set_title(f"{formats.number(size)} rows: error × 1,000")
        axes.set_xlabel("The regression, and each number of neighbours")
    kit.label_lines(axes, labels)
    return figure


def costs(results: Results) -> Figure:
    figure, (axes,) = canvas(2.3, left=0.5, right=0.75, bottom=0.42)
    labels = []
    for best in _table(results, "08b_chosen_thresholds").rows:
        curve = _table(results, "08_thresholds_validation").where(cost_ratio=best["cost_ratio"])
        own = best["cost_ratio"] == results.settings.study.cost_ratio
        colour = BLUE if own else GREY
        cheapest = [curve["threshold"].index(best["threshold"])]
        axes.plot(curve["threshold"], curve["cost"], "o-", color=colour, lw=1.6 if own else 0.9, markevery=cheapest)
        labels.append((curve["cost"][-1], f"Ratio {formats.plain(best['cost_ratio'])}", colour))
    axes.set_title("Cost on the validation days, with a dot at the cheapest threshold")
    axes.set_xlabel("Alarm when the probability is above")
    axes.set_xlim(0, max(curve["threshold"]))
    kit.value_axis(axes)
    kit.value_axis(axes, "x", most=6)
    kit.label_lines(axes, labels)
    return figure


def _estimates(axes: Axes, table: Table, name: str, lowest: float = -np.inf) -> None:
    places, values = np.arange(len(table[name]), dtype=float), numbers(table[name])
    shown = values >= lowest
    _intervals(axes, places[shown], numbers(table[f"{name}_low"])[shown], numbers(table[f"{name}_high"])[shown], BLUE)
    axes.plot(values[shown], places[shown], "o", color=INK)
    axes.margins(x=0.05)
    for place, value in zip(places[~shown], values[~shown], strict=True):
        words = f"← {formats.percent(value)}, off the scale"
        axes.text(0.01, place, words, va="center", transform=axes.get_yaxis_transform())


def scores_on_test(results: Results) -> Figure:
    scores, rules = _table(results, "09_test_scores"), _table(results, "09b_test_confusion")
    figure, (skills, savings) = canvas(0.55 + 0.19 * max(len(scores["label"]), 5), 2, left=0.65, gap=1.1)
    _estimates(skills, scores, "skill", LOWEST_SKILL)
    _name_rows(skills, scores["label"], "Skill over the base rate")
    kit.percent_axis(skills, "x", most=4)
    _estimates(savings, rules, "saving")
    _name_rows(savings, [RULES[rule] for rule in rules["rule"]], f"Cost saved over {rules['benchmark'][0]} alarming")
    kit.value_axis(savings, "x", most=6)
    return figure


FIGURES = {
    "study-split-chart": split,
    "study-inference-chart": inference,
    "study-prediction-chart": prediction,
    "study-bias-variance-chart": bias_variance,
    "study-costs-chart": costs,
    "study-test-chart": scores_on_test,
}
