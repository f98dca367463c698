"""Each position's share of the risk beside its share of gross exposure."""

import numpy as np
from matplotlib.figure import Figure

from riskbrief.analysis.results import Results
from riskbrief.report.figures.kit import BLUE, INK, SKY, canvas, percent_axis, shortened


def risk_against_value(results: Results) -> Figure | None:
    rows = [row for row in results.chapters["positions"].tables["printed_positions"].rows if row["name"] is not None]
    if not results.chapters["summary"].values["var_99"] or results.chapters["positions"].values["positions"] == 1:
        return None
    names = [shortened(row["name"], 22) for row in rows]
    figure, (axes,) = canvas(0.6 + 0.17 * len(rows), left=0.2 + 0.075 * max(map(len, names)), right=0.2)
    places = np.arange(len(rows))
    axes.barh(places - 0.2, [row["share_of_risk"] for row in rows], 0.4, color=BLUE, label="Share of risk")
    axes.barh(places + 0.2, [row["share_of_gross"] for row in rows], 0.4, color=SKY, alpha=0.6, label="Share of gross")
    axes.axvline(0, color=INK, linewidth=0.6)
    axes.set_yticks(places, names)
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.grid(False, axis="y")
    axes.grid(True, axis="x")
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderpad=0, borderaxespad=0.4)
    percent_axis(axes, "x", most=8)
    return figure


FIGURES = {"risk-against-value": risk_against_value}
