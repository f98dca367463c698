"""The sheets of each kind of report. They choose and word the results' tables, and calculate nothing.

The workbook is made to be mailed, so it holds no price history. Daily returns are one in all but name, as is the daily
profit and loss of a book with a single position, so these are given only for the days that were exceptions.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from riskbrief.analysis.measures import MAIN_ES, MAIN_VAR, MEASURES, ONE_DAY, Measure, measure_named
from riskbrief.analysis.results import Results, Scalar, Table
from riskbrief.report import formats
from riskbrief.report.document.compose import compose, masthead_of
from riskbrief.report.document.jinja import environment
from riskbrief.report.document.model import Lead, Notice
from riskbrief.report.document.parts import as_text
from riskbrief.report.workbook.model import Column, Figure, Grid, Paragraph, Sheet
from riskbrief.report.workbook.write import workbook_bytes

MEANINGS = (
    "A 99% value at risk (VaR) is the loss that should be exceeded on one day in a hundred. A 97.5% expected "
    "shortfall (ES) is the average loss on the worst 2.5% of days. Both are positive for a loss."
)
BACKTESTS: Mapping[Scalar, str] = {"as_held": "As held", "through_history": "Today’s positions through history"}


def workbook(results: Results, overrides: Mapping[str, str]) -> bytes:
    sheets = [_summary(results, overrides), *_details(results)]
    return workbook_bytes(sheets, masthead_of(results), int(results.chapters["summary"].values.get("decimals") or 0))


def _details(results: Results) -> Iterator[Sheet]:
    for chapter, make in _SHEETS[results.kind]:
        if chapter in results.chapters and results.chapters[chapter].tables:
            yield make(results)


def _label(measure: Measure) -> str:
    return f"{'ES' if measure.kind == 'es' else 'VaR'} {formats.level(round(1 - measure.level, 10))}"


def _in_money(results: Results, heading: str) -> str:
    currency = results.chapters["summary"].values.get("currency", results.settings.report.currency)
    return f"{heading} ({currency or 'money'})"


def _money(results: Results, name: str, heading: str) -> Column:
    return Column(name, _in_money(results, heading), "money")


def _loss(results: Results, name: str, heading: str) -> Column:
    """A book's forecasts are in money, and a series' are log returns."""
    if results.kind == "book":
        return _money(results, name, heading)
    return Column(name, f"{heading} (log return)", "percent")


def _zone(zone: str) -> str:
    return "Too few days" if zone == "none" else zone.capitalize()


def _rows(table: Table, order: list[int]) -> Table:
    return Table(table.key, {name: [cells[row] for row in order] for name, cells in table.columns.items()})


def _summary(results: Results, overrides: Mapping[str, str]) -> Sheet:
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
        return Sheet("Summary", [*opening, _backtest_figures(results), _exception_counts(results), *closing])
    return Sheet("Summary", [*opening, _headline(results), _figures(results), Paragraph(MEANINGS), *closing])


def _headline(results: Results) -> Grid:
    table = results.chapters["summary"].tables["headline"]
    headings: dict[Scalar, str] = {each.name: f"{each.days}-day {_label(each)}" for each in MEASURES}
    losses = _rows(table, [row for row, name in enumerate(table["measure"]) if name in headings])
    if results.kind == "book":
        sizes = [_money(results, "value", "Loss"), Column("of_nav", "Share of net asset value", "percent")]
    else:
        sizes = [_money(results, "money", "Loss"), _loss(results, "value", "Loss")]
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
        Figure("The model’s backtest", _zone(zone)),
        Figure("Days in that backtest", tests.get("recent_days"), "count"),
        Figure("Exceptions among them", tests.get("recent_exceptions"), "count"),
        Figure("Exceptions expected", tests.get("expected_exceptions"), "decimal"),
    ]


def _series_figures(results: Results) -> list[Figure]:
    return [
        Figure(_in_money(results, "Position"), results.settings.report.position, "money"),
        Figure("Chance of a large loss", results.chapters["summary"].values["p_loss"], "percent"),
    ]


def _book_figures(results: Results) -> list[Figure]:
    values = results.chapters["summary"].values
    return [
        Figure("Date of the holdings", values["holdings_date"], "date"),
        Figure(_in_money(results, "Net asset value"), values["nav"], "money"),
        Figure(_in_money(results, "Gross exposure"), values["gross"], "money"),
        Figure(_in_money(results, "Net exposure"), values["net"], "money"),
        Figure(_in_money(results, "Last day’s profit or loss"), values["last_pnl"], "money"),
    ]


def _positions(results: Results) -> Sheet:
    note = (
        "The components add up to the book’s one-day figure, and a hedge’s is negative. Stand-alone is a position’s "
        "own VaR, and incremental is what the book’s VaR would fall by without it. A future’s value is its notional."
    )
    columns = [
        Column("instrument", "Instrument"),
        Column("group", "Group"),
        Column("kind", "Kind"),
        Column("currency", "Currency"),
        Column("quantity", "Quantity", "quantity"),
        _money(results, "value", "Value"),
        _money(results, "standalone_var_99", "Stand-alone VaR 99%"),
        _money(results, "incremental_var_99", "Incremental VaR 99%"),
        _money(results, "component_var_99", "Component VaR 99%"),
        _money(results, "component_es_975", "Component ES 97.5%"),
        Column("share_of_risk", "Share of risk", "percent"),
        Column("share_of_gross", "Share of gross exposure", "percent"),
    ]
    return Sheet("Positions", [Paragraph(note), Grid(results.chapters["positions"].tables["positions"], columns)])


def _exceptions(results: Results) -> Sheet:
    table = results.chapters["exceptions"].tables.get("exceptions")
    if table is None or not table["date"]:
        return Sheet("Exceptions", [Paragraph("No day that could be judged had a loss beyond its 99% VaR.")])
    forecasts = [_loss(results, each.name, _label(each)) for each in (MAIN_VAR, MAIN_ES)]
    if results.kind == "book":
        middle = [Column("backtest", "Backtest", words=BACKTESTS), _money(results, "pnl", "Profit or loss"), *forecasts]
        middle += [Column("positions", "Largest losses")]
    else:
        middle = [
            _loss(results, "realized", "The day’s result"),
            *forecasts,
            _loss(results, "excess", "Beyond the VaR"),
        ]
    columns = [Column("date", "Date", "date"), *middle, Column("counted", "Counts for the traffic light")]
    return Sheet("Exceptions", [Paragraph("The days whose loss went beyond the 99% VaR."), Grid(table, columns)])


def _forecasts(results: Results) -> Sheet:
    is_book = results.kind == "book"
    table = results.chapters["league"].tables["book_forecasts" if is_book else "forecasts"].where(model="headline")
    note = (
        f"The one-day forecasts of page one’s model{' for today’s positions' if is_book else ''}, recomputed from the "
        "prices up to each close. One that an earlier report issued may differ. Daily results are left out, since "
        "they would amount to a price history."
    )
    columns = [
        Column("date", "Made at the close of", "date"),
        Column("target_date", "For the day", "date"),
        *(_loss(results, each.name, _label(each)) for each in ONE_DAY),
    ]
    if not is_book:
        threshold = formats.percent(results.settings.study.loss_threshold, 2)
        columns.append(Column("p_loss", f"Chance of a log return below {threshold}", "percent"))
    newest_first = _rows(table, list(reversed(range(len(table["date"])))))
    return Sheet("Forecasts", [Paragraph(note), Grid(newest_first, columns)])


def _backtest_figures(results: Results) -> list[Figure]:
    values = results.chapters["summary"].values
    return [
        Figure("Model", values["model"]),
        Figure("Confidence of its VaR", values["confidence"], "percent"),
        Figure("First day tested", values["first_scored"], "date"),
        Figure("Last day tested", values["last_scored"], "date"),
    ]


def _what_was_tested(table: Table) -> list[Column]:
    labels: dict[Scalar, str] = {name: _label(measure_named(name)) for name in table["measure"]}
    return [
        Column("model", "Model"),
        Column("measure", "Forecast", words=labels),
        Column("span", "Period", words={"recent": "The latest days", "whole": "All days"}),
        Column("days", "Days", "count"),
    ]


def _exception_counts(results: Results) -> Grid:
    table = results.chapters["exceptions"].tables["exception_counts"]
    zones: dict[Scalar, str] = {zone: _zone(zone) for zone in table["zone"]}
    counts = [Column("exceptions", "Exceptions", "count"), Column("expected", "Expected", "decimal")]
    return Grid(table, [*_what_was_tested(table), *counts, Column("zone", "Traffic light", words=zones)])


def _backtest_exceptions(results: Results) -> Sheet:
    table = results.chapters["exceptions"].tables["exceptions"]
    var = measure_named(str(results.chapters["summary"].values["measure"]))
    note = f"The days beyond the {_label(var)} of the summary’s model, in the units of the profit and loss."
    columns = [
        Column("date", "Date", "date"),
        Column("pnl", "Profit or loss", "money"),
        Column(var.name, _label(var), "money"),
        Column("excess", "Beyond the VaR", "money"),
        Column("counted", "Counts for the traffic light"),
    ]
    return Sheet("Exceptions", [Paragraph(note), Grid(table, columns)])


def _tests(results: Results) -> Sheet:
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


# The sheets after the summary, each with the chapter that it needs.
_SHEETS = {
    "series": [("exceptions", _exceptions), ("league", _forecasts)],
    "book": [("positions", _positions), ("exceptions", _exceptions), ("league", _forecasts)],
    "backtest": [("exceptions", _backtest_exceptions), ("exceptions", _tests)],
}
