"""The headings, units and words that several sheets share."""

from riskbrief.analysis.measures import Measure
from riskbrief.analysis.results import Results, Table
from riskbrief.report import formats
from riskbrief.report.workbook.model import Column, Paragraph


def label(measure: Measure) -> str:
    return f"{'ES' if measure.kind == 'es' else 'VaR'} {formats.level(round(1 - measure.level, 10))}"


def in_money(results: Results, heading: str) -> str:
    currency = results.chapters["summary"].values.get("currency", results.settings.report.currency)
    return f"{heading} ({currency or 'money'})"


def money_column(results: Results, name: str, heading: str) -> Column:
    return Column(name, in_money(results, heading), "money")


def loss_column(results: Results, name: str, heading: str) -> Column:
    """A book's forecasts are in money, and a series' are log returns."""
    if results.kind == "book":
        return money_column(results, name, heading)
    return Column(name, f"{heading} (log return)", "percent")


def side_note(results: Results) -> list[Paragraph]:
    note = "The position is short, so a rise is a loss, and a log return is the price’s with its sign reversed."
    return [Paragraph(note)] if results.kind == "series" and results.settings.report.is_short else []


def zone_name(zone: str) -> str:
    return "Too few days" if zone == "none" else zone.capitalize()


def rows_of(table: Table, order: list[int]) -> Table:
    return Table(table.key, {name: [cells[row] for row in order] for name, cells in table.columns.items()})
