"""The sheets of each kind of report. They choose and word the results' tables, and calculate nothing."""

from collections.abc import Mapping

from riskbrief.analysis.results import Results
from riskbrief.report.document.compose import masthead_of
from riskbrief.report.workbook.backtest import backtest_exceptions_sheet, tests_sheet
from riskbrief.report.workbook.details import (
    exceptions_sheet,
    forecasts_sheet,
    limits_sheet,
    positions_sheet,
    stress_sheet,
)
from riskbrief.report.workbook.summary import summary_sheet
from riskbrief.report.workbook.write import workbook_bytes

# The sheets after the summary. Each applies if its chapter has tables.
_OF_A_REPORT = [
    ("positions", positions_sheet),
    ("limits", limits_sheet),
    ("stress", stress_sheet),
    ("exceptions", exceptions_sheet),
    ("league", forecasts_sheet),
]
_OF_A_BACKTEST = [("exceptions", backtest_exceptions_sheet), ("exceptions", tests_sheet)]


def workbook(results: Results, overrides: Mapping[str, str]) -> bytes:
    computed = {name for name, chapter in results.chapters.items() if chapter.tables}
    wanted = _OF_A_BACKTEST if results.kind == "backtest" else _OF_A_REPORT
    sheets = [summary_sheet(results, overrides), *(make(results) for chapter, make in wanted if chapter in computed)]
    return workbook_bytes(sheets, masthead_of(results), int(results.chapters["summary"].values.get("decimals") or 0))
