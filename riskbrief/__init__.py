"""riskbrief: a daily market-risk report. The names below are its Python interface, which docs/python.md describes."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["InputError", "Report", "RunError", "analyse", "backtest", "load"]

if TYPE_CHECKING:
    from riskbrief.report.api import InputError, Report, RunError, analyse, backtest, load
else:
    # The command line imports this package too, and must not wait for pandas.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'riskbrief' has no attribute {name!r}")
        return getattr(import_module("riskbrief.report.api"), name)

    def __dir__() -> list[str]:
        return __all__
