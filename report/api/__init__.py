"""The Python interface. It turns its arguments into the commands' settings and files, and runs the commands' code."""

from riskbrief.analysis.errors import InputError
from riskbrief.report.api.functions import analyse, backtest, load
from riskbrief.report.api.result import Report
from riskbrief.report.errors import RunError

__all__ = ["InputError", "Report", "RunError", "analyse", "backtest", "load"]
