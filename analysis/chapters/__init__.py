"""The chapters, in the report's order. Each name is a module here with `compute(context) -> Chapter`.

The same name finds its charts, `report/figures/NAME.py`, and its words, `templates/NAME.md.j2`.
"""

PAGE_ONE = ("summary", "since", "recent_days")
BODY = ("returns", "exceptions", "issued", "league", "calibration", "worst_days", "study", "network")
APPENDICES = ("parameters", "data_checks", "method")

CHAPTERS = PAGE_ONE + BODY + APPENDICES
