"""The first sheet."""

from collections.abc import Mapping
from typing import Any

from riskbrief.analysis.measures import MEASURES
from riskbrief.analysis.results import Results, Scalar
from riskbrief.report.document.compose import compose
from riskbrief.report.document.jinja import environment
from riskbrief.report.document.model import Lead, Notice
from riskbrief.report.document.parts import as_text
from riskbrief.report.workbook.backtest import backtest_figures, exception_counts
from riskbrief.report.workbook.columns import in_money, label, money_column, rows_of, side_note, zone_name
from riskbrief.report.workbook.model import Column, Figure, Grid, Paragraph, Sheet

MEANINGS = (
    "A 99% value at risk (VaR) is the loss that should be exceeded on one day in a hundred. A 97.5% expected "
    "shortfall (ES) is the average loss on the worst 2.5% of days. Both are positive for a loss."
)


def summary_sheet(results: Results, overrides: Mapping[str, str]) -> Sheet:
    """It opens with page one's own sentences, so that it leaves out no warning."""
    opening: list[Paragraph] = []
    for part in compose(results, overrides, brief=True).page_one:
        if isinstance(part, Lead):
            opening.append(Paragraph(part.text, "lead"))
        elif isinstance(part, Notice):
            opening += [Paragraph(line, "alert") for line in part.lines]
    sources: Any = environment("text").get_template("_sources.j2").module
    notes = (as_text(str(sources.short_citation(results))), results.settings.report.disclaimer)
    closing = [Paragraph(text) for text in notes if text]
    if results.kind == "backtest":
        return Sheet("Summary", [*opening, backtest_figures(results), exception_counts(results), *closing])
    return Sheet(
        "Summary", [*opening, _headline(results), _figures(results), Paragraph(MEANINGS), *side_note(results), *closing]
    )


def _headline(results: Results) -> Grid:
    table = results.chapters["summary"].tables["headline"]
    headings: dict[Scalar, str] = {each.name: f"{each.days}-day {label(each)}" for each in MEASURES}
    losses = rows_of(table, [row for row, name in enumerate(table["measure"]) if name in headings])
    if results.kind == "book":
        sizes = [money_column(results, "value", "Loss"), Column("of_nav", "Share of net asset value", "percent")]
    else:
        sizes = [money_column(results, "money", "Loss"), Column("of_nav", "Share of value", "percent")]
    rank = Column("rank", "Share of past days with a lower one", "percent")
    return Grid(losses, [Column("measure", "Measure", words=headings), *sizes, rank])


def _figures(results: Results) -> list[Figure]:
    summary, tests = results.chapters["summary"], results.chapters["exceptions"].values
    values, zone = summary.values, summary.findings["traffic_light"]
    return [
        Figure("Last close", str(results.date), "date"),
        Figure("Day that is forecast", str(results.target_date), "date"),
        *(_book_figures(results) if results.kind == "book" else _series_figures(results)),
        Figure("Change in the 99% VaR on the day", values["change"], "percent"),
        Figure("Highest use of a limit", values["limit_used"], "percent"),
        Figure("The model’s backtest", zone_name(zone)),
        Figure("Days in that backtest", tests.get("recent_days"), "count"),
        Figure("Exceptions among them", tests.get("recent_exceptions"), "count"),
        Figure("Exceptions expected", tests.get("expected_exceptions"), "decimal"),
    ]


def _series_figures(results: Results) -> list[Figure]:
    values = results.chapters["summary"].values
    return [
        Figure(in_money(results, "Position"), results.settings.report.position, "money"),
        Figure(in_money(results, "Last day’s profit or loss"), values["last_pnl"], "money"),
        Figure("Last day’s change in the price", values["last_price_change"], "percent"),
        Figure("A large loss is one of more than", values["large_loss_of_nav"], "percent"),
        Figure("Chance of a large loss", values["p_loss"], "percent"),
    ]


def _book_figures(results: Results) -> list[Figure]:
    values = results.chapters["summary"].values
    return [
        Figure("Date of the holdings", values["holdings_date"], "date"),
        Figure(in_money(results, "Net asset value"), values["nav"], "money"),
        Figure(in_money(results, "Gross exposure"), values["gross"], "money"),
        Figure(in_money(results, "Net exposure"), values["net"], "money"),
        Figure(in_money(results, "Last day’s profit or loss"), values["last_pnl"], "money"),
    ]
