"""Why a book's VaR moved since the last report, or else since the day before. The diff leaves this chapter out."""

import numpy as np

from riskbrief.analysis.book.context import BookContext
from riskbrief.analysis.changes.book import positions_behind, with_remainder
from riskbrief.analysis.measures import MAIN_VAR
from riskbrief.analysis.results import Chapter
from riskbrief.analysis.tables import chapter, table


def compute(context: BookContext) -> Chapter:
    split, before, previous = context.split(), context.before, context.inputs.previous
    if split is None or before is None:
        return Chapter(missing="the history is too short to recompute the earlier VaR")
    move = with_remainder(split, MAIN_VAR.name, context.risk[MAIN_VAR.name], context.inputs)
    behind = positions_behind(context, split)
    names = sorted(move.causes, key=lambda name: -abs(move.causes[name]))
    parts = np.array([move.causes[name] for name in names])
    return chapter(
        values={
            "previous_date": context.book.dates[before.days.stop - 1],
            "from_report": previous is not None,
            "previous_var_99": move.old,
            "var_99": move.new,
            "change": move.change,
            "positions_traded": np.count_nonzero(split.traded),
            "bought": split.traded[(split.traded > 0) & context.positions.exposed].sum(),
            "sold": -split.traded[(split.traded < 0) & context.positions.exposed].sum(),
        },
        tables={
            "causes": table(
                {"cause": names, "part": parts, "visible": np.abs(parts) >= 0.5}, key="cause", export=False
            ),
            "change_by_position": behind.every,
            "behind": behind.largest,
        },
    )
