"""The chapters of each kind of report, in order.

Each name finds its numbers in `analysis/chapters/NAME.py`, its charts in `report/figures/NAME.py`, and its words in
`templates/NAME.md.j2`.
"""

from collections.abc import Mapping
from typing import NamedTuple


class Layout(NamedTuple):
    page_one: tuple[str, ...]
    body: tuple[str, ...]
    appendices: tuple[str, ...]
    optional: tuple[str, ...] = ()  # page one does without these, so their failure does not stop the report
    on_request: tuple[str, ...] = ()  # computed only if the settings list them
    files: Mapping[str, str] = {}  # for a chapter whose three files have another name than its own

    @property
    def chapters(self) -> tuple[str, ...]:
        return self.page_one + self.body + self.appendices

    def files_of(self, chapter: str) -> str:
        return self.files.get(chapter, chapter)


LAYOUTS = {
    "series": Layout(
        page_one=("summary", "since", "recent_days"),
        body=("returns", "exceptions", "issued", "league", "calibration", "worst_days", "study", "network"),
        appendices=("parameters", "data_checks", "method"),
        optional=("study", "network", "calibration"),
    ),
    "book": Layout(
        page_one=("summary", "since", "recent_days"),
        body=("positions", "changes", "correlations", "exceptions", "league"),
        appendices=("data_checks", "method"),
        optional=("correlations", "league", "calibration", "study", "network"),
        on_request=("calibration", "study", "network"),
        files={
            "summary": "book_summary",
            "since": "book_since",
            "recent_days": "book_recent_days",
            "positions": "book_positions",
            "changes": "book_changes",
            "correlations": "book_correlations",
            "exceptions": "book_exceptions",
            "league": "book_league",
            "data_checks": "book_data_checks",
            "method": "book_method",
        },
    ),
}
