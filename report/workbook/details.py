"""The sheets that follow the summary of a series or a book.

The workbook is made to be mailed, so it holds no price history. Daily returns are one in all but name, as is the daily
profit and loss of a book with a single position, so these are given only for exceptions, the worst day and the last.
"""

from collections.abc import Mapping

from msgspec.structs import replace

from riskbrief.analysis.measures import MAIN_ES, MAIN_VAR, ONE_DAY
from riskbrief.analysis.results import Results, Scalar
from riskbrief.analysis.stress_settings import WORST_SCENARIO
from riskbrief.report import formats
from riskbrief.report.workbook.columns import label, loss_column, money_column, rows_of, side_note
from riskbrief.report.workbook.model import Column, Grid, Paragraph, Sheet

BACKTESTS: Mapping[Scalar, str] = {"as_held": "As held", "through_history": "Today’s positions through history"}
SCENARIOS: Mapping[Scalar, str] = {
    "episode": "A past period",
    "worst": "The worst in the history",
    "still": "Stated shocks alone",
    "follow": "Shocks; the rest follows",
    "correlations": "All have a bad week at once",
}


def positions_sheet(results: Results) -> Sheet:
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
        money_column(results, "value", "Value"),
        money_column(results, "standalone_var_99", "Stand-alone VaR 99%"),
        money_column(results, "incremental_var_99", "Incremental VaR 99%"),
        money_column(results, "component_var_99", "Component VaR 99%"),
        money_column(results, "component_es_975", "Component ES 97.5%"),
        Column("share_of_risk", "Share of risk", "percent"),
        Column("share_of_gross", "Share of gross exposure", "percent"),
    ]
    return Sheet("Positions", [Paragraph(note), Grid(results.chapters["positions"].tables["positions"], columns)])


def limits_sheet(results: Results) -> Sheet:
    table = results.chapters["limits"].tables["limits"]
    measures: dict[Scalar, str] = {each.name: label(each) for each in ONE_DAY}
    horizons = [each["horizon"] if each["measure"] in measures else None for each in table.rows]
    table = replace(table, columns=table.columns | {"horizon": horizons})
    states: dict[Scalar, str] = {state: state.capitalize() for state in table["state"]}
    columns = [
        Column("limit", "Limit"),
        Column("state", "State", words=states | {"breached": "BREACHED"}),
        money_column(results, "amount", "Now"),
        money_column(results, "allowed", "Allowed"),
        Column("use", "Use", "percent"),
        Column("warning", "Warning from", "percent"),
        Column("breach_began", "First day of the breach on record", "date"),
        Column("breach_days", "Trading days in breach", "count"),
        Column("measure", "Measure", words=measures | {"gross": "Gross exposure", "net": "Net exposure"}),
        Column("horizon", "Over trading days", "count"),
        Column("stress", "Scenario", words={WORST_SCENARIO: "The worst"}),
        Column("group", "Group"),
        Column("highest_use", "Highest use in the last year", "percent"),
    ]
    notes = ["Each limit at this close, the gravest first. A limit’s record starts with its first report or holdings."]
    if "not measured" in states:
        notes.append(f"A limit is not measured when {table.undefined['use']}.")
    return Sheet("Limits", [*map(Paragraph, notes), Grid(table, columns)])


def stress_sheet(results: Results) -> Sheet:
    columns = [
        Column("scenario", "Scenario"),
        money_column(results, "pnl", "Profit or loss"),
        Column("of_nav", f"Share of {'net asset value' if results.kind == 'book' else 'the position'}", "percent"),
        Column("kind", "Basis", words=SCENARIOS),
        Column("from", "From the close of", "date"),
        Column("to", "To the close of", "date"),
        Column("share_estimated", "Share of exposure that is estimated", "percent"),
        Column("missing", "Why there is no result"),
        Column("not_held", "Shocked but not held"),
        Column("doubtful_instrument", "Rests on a doubtful price of"),
        Column("doubtful_date", "Day of that price", "date"),
    ]
    note = "What today’s holdings would make in each scenario, the worst first. A loss is negative."
    return Sheet("Stress", [Paragraph(note), Grid(results.chapters["stress"].tables["stress"], columns)])


def exceptions_sheet(results: Results) -> Sheet:
    table = results.chapters["exceptions"].tables.get("exceptions")
    if table is None or not table["date"]:
        return Sheet("Exceptions", [Paragraph("No day that could be judged had a loss beyond its 99% VaR.")])
    forecasts = [loss_column(results, each.name, label(each)) for each in (MAIN_VAR, MAIN_ES)]
    if results.kind == "book":
        middle = [
            Column("backtest", "Backtest", words=BACKTESTS),
            money_column(results, "pnl", "Profit or loss"),
            *forecasts,
        ]
        middle += [Column("positions", "Largest losses")]
    else:
        middle = [
            loss_column(results, "realized", "The day’s result"),
            *forecasts,
            loss_column(results, "excess", "Beyond the VaR"),
        ]
    columns = [Column("date", "Date", "date"), *middle, Column("counted", "Counts for the traffic light")]
    note = "The days whose loss went beyond the 99% VaR."
    return Sheet("Exceptions", [Paragraph(note), *side_note(results), Grid(table, columns)])


def forecasts_sheet(results: Results) -> Sheet:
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
        *(loss_column(results, each.name, label(each)) for each in ONE_DAY),
    ]
    if not is_book:
        threshold = formats.percent(results.settings.study.loss_threshold, 2)
        columns.append(Column("p_loss", f"Chance of a log return below {threshold}", "percent"))
    newest_first = rows_of(table, list(reversed(range(len(table["date"])))))
    return Sheet("Forecasts", [Paragraph(note), *side_note(results), Grid(newest_first, columns)])
