"""The workbook of somebody else's forecasts. Its sums are in the units of their file."""

from typing import Any

from riskbrief.analysis.measures import measure_named
from riskbrief.analysis.results import Results, Scalar, Table
from riskbrief.report import formats
from riskbrief.report.document.jinja import environment
from riskbrief.report.workbook.columns import label, zone_name
from riskbrief.report.workbook.model import Column, Figure, Grid, Paragraph, Sheet


def backtest_figures(results: Results) -> list[Figure]:
    values = results.chapters["summary"].values
    return [
        Figure("Model", values["model"]),
        Figure("Confidence of its VaR", values["confidence"], "percent"),
        Figure("First day tested", values["first_scored"], "date"),
        Figure("Last day tested", values["last_scored"], "date"),
    ]


def _what_was_tested(table: Table) -> list[Column]:
    labels: dict[Scalar, str] = {name: label(measure_named(name)) for name in table["measure"]}
    return [
        Column("model", "Model"),
        Column("measure", "Forecast", words=labels),
        Column("span", "Period", words={"recent": "The latest days", "whole": "All days"}),
        Column("days", "Days", "count"),
    ]


def exception_counts(results: Results) -> Grid:
    table = results.chapters["exceptions"].tables["exception_counts"]
    zones: dict[Scalar, str] = {zone: zone_name(zone) for zone in table["zone"]}
    counts = [Column("exceptions", "Exceptions", "count"), Column("expected", "Expected", "decimal")]
    return Grid(table, [*_what_was_tested(table), *counts, Column("zone", "Traffic light", words=zones)])


def backtest_exceptions_sheet(results: Results) -> Sheet:
    table = results.chapters["exceptions"].tables["exceptions"]
    var = measure_named(str(results.chapters["summary"].values["measure"]))
    note = f"The days beyond the {label(var)} of the summary’s model, in the units of the profit and loss."
    columns = [
        Column("date", "Date", "date"),
        Column("pnl", "Profit or loss", "money"),
        Column(var.name, label(var), "money"),
        Column("excess", "Beyond the VaR", "money"),
        Column("counted", "Counts for the traffic light"),
    ]
    return Sheet("Exceptions", [Paragraph(note), Grid(table, columns)])


def tests_sheet(results: Results) -> Sheet:
    chapter = results.chapters["exceptions"]
    table, level = chapter.tables["backtests"], formats.level(float(chapter.values["significance"] or 0))
    names: Any = environment("text").get_template("_outside.j2").module
    columns = [
        *_what_was_tested(table),
        Column("test", "Test", words=names.test_names),
        Column("statistic", "Statistic", "statistic"),
        Column("p_value", "p-value", "statistic"),
        Column("rejected", f"Rejected at {level}"),
    ]
    note = "Among this many tests, a correct model may well have a rejection."
    return Sheet("Tests", [Paragraph(note), Grid(table, columns)])
