"""A book's appendix on method quotes the same models and constants as a series'."""

from riskbrief.analysis.chapters.method import compute

__all__ = ["compute"]
