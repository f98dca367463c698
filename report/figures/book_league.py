"""A book's league has the same chart as a series'."""

from riskbrief.report.figures.league import FIGURES

__all__ = ["FIGURES"]
