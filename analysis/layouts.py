"""The chapters of each kind of report, in order.

Each name finds its numbers in `analysis/chapters/NAME.py`, its charts in `report/figures/NAME.py`, and its words in
`templates/NAME.md.j2`.
"""

from collections.abc import Mapping
from typing import NamedTuple

# These need a position or a setting. Without it they are left out, where another chapter would say what it lacks.
ONLY_IF_SET = ("stress", "limits")


class Layout(NamedTuple):
    page_one: tuple[str, ...]
    # The three marked parts of the full report.
    today: tuple[str, ...]
    validation: tuple[str, ...]
    research: tuple[str, ...]
    appendices: tuple[str, ...]
    optional: tuple[str, ...] = ()  # page one does without these, so their failure does not stop the report
    on_request: tuple[str, ...] = ()  # computed only if the settings list them
    brief: tuple[str, ...] = ()  # the templates of the pages that follow page one in the brief
    files: Mapping[str, str] = {}  # for a chapter whose three files have another name than its own
    is_short: bool = False  # it needs no list of contents, and no headings for its parts

    @property
    def body(self) -> tuple[str, ...]:
        return self.today + self.validation + self.research

    @property
    def chapters(self) -> tuple[str, ...]:
        """Those that are computed by default."""
        return tuple(name for name in self.page_one + self.body + self.appendices if name not in self.on_request)

    def part_of(self, chapter: str) -> str:
        """Which of "today", "validation", "research" and "appendices" holds a chapter after page one."""
        return next(
            part for part in ("today", "validation", "research", "appendices") if chapter in getattr(self, part)
        )

    def files_of(self, chapter: str) -> str:
        return self.files.get(chapter, chapter)


LAYOUTS = {
    "series": Layout(
        page_one=("summary", "since", "recent_days"),
        today=("limits", "stress"),
        validation=("exceptions", "issued", "league", "calibration", "horizons", "worst_days", "returns"),
        research=("study", "network"),
        brief=("brief",),
        appendices=("parameters", "data_checks", "method"),
        optional=("study", "network", "calibration", "horizons"),
    ),
    "book": Layout(
        page_one=("summary", "since", "recent_days"),
        today=("positions", "changes", "limits", "stress", "correlations"),
        validation=("exceptions", "horizons", "league", "calibration"),
        research=("study", "network"),
        brief=("book_brief", "brief"),
        appendices=("data_checks", "method"),
        optional=("correlations", "horizons", "league", "calibration", "study", "network"),
        on_request=("calibration", "study", "network"),
        files={
            "summary": "book_summary",
            "since": "book_since",
            "recent_days": "book_recent_days",
            "positions": "book_positions",
            "changes": "book_changes",
            "correlations": "book_correlations",
            "exceptions": "book_exceptions",
            "horizons": "book_horizons",
            "league": "book_league",
            "data_checks": "book_data_checks",
            "method": "book_method",
        },
    ),
    "backtest": Layout(
        page_one=("summary",),
        today=(),
        validation=("exceptions", "league"),
        research=(),
        appendices=("data_checks",),
        is_short=True,
        files={
            "summary": "outside_summary",
            "exceptions": "outside_exceptions",
            "league": "outside_league",
            "data_checks": "outside_reading",
        },
    ),
}
