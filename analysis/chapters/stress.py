"""What today's positions would lose in past episodes, in their own worst days, and under stated shocks."""

from typing import Any

import numpy as np

from riskbrief.analysis.book.context import BookContext, largest
from riskbrief.analysis.context import Context
from riskbrief.analysis.results import Chapter, Table
from riskbrief.analysis.stress import recent
from riskbrief.analysis.stress.past import doubtful_close
from riskbrief.analysis.stress.portfolio import Outcome, Portfolio, portfolio_of
from riskbrief.analysis.stress.scenarios import outcomes_of, worst_of
from riskbrief.analysis.tables import chapter, table_of_rows, table_of_tuples

MOST_CONTRIBUTORS = 5
USUAL_REVERSE_LOSS = 0.1  # of net asset value, or of gross exposure if that is near zero
UNDEFINED = {
    **dict.fromkeys(
        ["pnl", "share_estimated", "standard_deviations"], "the scenario has no result; `missing` says why"
    ),
    "of_nav": "the scenario has no result, or the net asset value is near zero or below",
    **dict.fromkeys(["from", "to"], "the scenario replays no past period"),
    "missing": "the scenario has a result",
    **dict.fromkeys(["doubtful_instrument", "doubtful_date"], "no close that the result rests on is in doubt"),
    "usual_bad_move": "there is a single position",
}


def compute(context: Context) -> Chapter:
    portfolio, own = portfolio_of(context), context.inputs.settings.stress
    if portfolio is None or not portfolio.at_risk.any():
        return Chapter(missing="no position is held")
    outcomes, is_several = outcomes_of(portfolio, own), portfolio.at_risk.sum() > 1
    losses = {each.name: each.loss for each in own if each.loss}
    if is_several and not losses:
        size = portfolio.positions.gross if np.isnan(of_nav(context, 1)) else 1 / of_nav(context, 1)
        losses = {"Reverse test": USUAL_REVERSE_LOSS * size}
    reversed_ = {name: recent.reverse(portfolio, loss) for name, loss in losses.items()}

    def row(name: str, outcome: Outcome) -> dict[str, Any]:
        start, end = (portfolio.book.dates[day] for day in outcome.days) if outcome.days else (None, None)
        instrument, day = doubtful_close(portfolio, outcome) or (None, None)
        return {
            "scenario": name,
            "pnl": outcome.total,
            "of_nav": of_nav(context, outcome.total),
            "kind": outcome.kind,
            "from": start,
            "to": end,
            "share_estimated": np.nan if outcome.pnl is None else outcome.share_estimated,
            "missing": outcome.missing,
            "not_held": ", ".join(outcome.not_held),
            "doubtful_instrument": instrument,
            "doubtful_date": day,
        }

    rows = [row(name, outcome) for name, outcome in outcomes.items()]
    rows.sort(key=lambda each: np.nan_to_num(each["pnl"], nan=np.inf))
    tables = {
        "stress": table_of_rows(rows, key="scenario", undefined=UNDEFINED),
        "stress_contributors": contributors(portfolio, outcomes | {name: x[0] for name, x in reversed_.items()}),
    }
    if reversed_:
        rows = [
            {"scenario": name, "loss": losses[name], "of_nav": of_nav(context, losses[name])}
            | {"standard_deviations": size, "missing": outcome.missing}
            for name, (outcome, size) in reversed_.items()
        ]
        tables["reverse_stress"] = table_of_rows(rows, key="scenario", undefined=UNDEFINED)
    values = {
        "worst": worst_of(outcomes),
        "with_result": sum(each.pnl is not None for each in outcomes.values()),
        "history_from": portfolio.book.dates[0],
        "positions": portfolio.at_risk.sum(),
        "usual_bad_move": recent.usual_bad_move(portfolio) if is_several else np.nan,
        "sample_days": min(recent.SAMPLE_DAYS, portfolio.day),
    }
    return chapter(values=values, tables=tables, undefined=UNDEFINED)


def of_nav(context: Context, money: float) -> float:
    """Return a sum as a share of a book's net asset value, or of the size of a single position."""
    if isinstance(context, BookContext):
        return context.of_nav(money)
    return money / abs(context.inputs.settings.report.position or np.nan)


def contributors(portfolio: Portfolio, outcomes: dict[str, Outcome]) -> Table:
    """The positions that move each result most, the largest first. A yield's move is in percentage points."""
    instruments, rows = portfolio.history.observed.instruments, []
    for name, each in outcomes.items():
        if each.pnl is not None and each.moves is not None:
            rows += [
                (name, instruments[at].name, each.pnl[at], instruments[at].kind, *(move[at] for move in each.moves))
                for at in largest(np.abs(each.pnl), MOST_CONTRIBUTORS)
            ]
    names = ("scenario", "instrument", "pnl", "kind", "move", "currency_move")
    return table_of_tuples(names, rows, key=names[:2])
