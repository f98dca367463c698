"""The chapters of each kind of report, in order.

Each name finds its numbers in `analysis/chapters/NAME.py`, its charts in `report/figures/NAME.py`, and its words in
`templates/NAME.md.j2`.
"""

from typing import NamedTuple


class Layout(NamedTuple):
    page_one: tuple[str, ...]
    body: tuple[str, ...]
    appendices: tuple[str, ...]
    optional: tuple[str, ...] = ()  # page one does without these, so their failure does not stop the report

    @property
    def chapters(self) -> tuple[str, ...]:
        return self.page_one + self.body + self.appendices


LAYOUTS = {
    "series": Layout(
        page_one=("summary", "since", "recent_days"),
        body=("returns", "exceptions", "issued", "league", "calibration", "worst_days", "study", "network"),
        appendices=("parameters", "data_checks", "method"),
        optional=("study", "network", "calibration"),
    ),
}
