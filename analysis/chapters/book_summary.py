"""A book's page one: its risk in money and as a share of net asset value, and what needs attention."""

from typing import Any

import numpy as np

from riskbrief.analysis.book.context import BookContext, largest
from riskbrief.analysis.chapters.limits import limit_used
from riskbrief.analysis.chapters.summary import (
    FEWEST_PAST_DAYS,
    common_concerns,
    common_findings,
    exceptions_to_next_zone,
    place_among,
)
from riskbrief.analysis.measures import MAIN_VAR, VARS
from riskbrief.analysis.results import Chapter, Table
from riskbrief.analysis.tables import chapter, table, table_of_rows

MOST_SOURCES, MOST_MOVERS = 5, 2
NO_NAV = "the net asset value is near zero or below"
UNDEFINED = {
    "rank": f"only one-day forecasts are ranked, and only against {FEWEST_PAST_DAYS} or more earlier days",
    **dict.fromkeys(["of_nav", "gross_of_nav", "net_of_nav", "last_pnl_of_nav"], NO_NAV),
    "holdings_date": "the holdings file gives no date",
    "exceptions_to_next_zone": "there is no further zone",
    "limit_used": "no limit is set, or none could be measured",
    "last_beyond": "the last day was within every VaR",
    "issued_earlier_var_99": "no earlier revision stands as the issued forecast",
}


def compute(context: BookContext) -> Chapter:
    positions, report, earlier = context.positions, context.inputs.settings.report, context.inputs.issued_earlier
    var, backtest, numbers = context.risk[MAIN_VAR.name], context.chapter("exceptions"), headline_table(context)
    moved: dict[str, Any] = context.chapter("changes").values
    before = moved.get("previous_var_99", var)
    change = var / before - 1 if before else float(var > 0)
    last, others = last_day(context), other_models(context)
    findings = common_findings(context, numbers, change, last["last_beyond"])
    concerns = [name for name, applies in common_concerns(context, findings, change).items() if applies]
    findings["attention"] = "needed" if concerns else "not needed"
    values = {
        **context.forecasts.models["headline"].latest,
        "base_rate": context.forecasts.base_rate[-1],
        **context.risk,
        **last,
        "change": change,
        "currency": context.book.currency or report.currency,
        "nav": context.nav,
        "nav_stated": context.book.nav is not None,
        "gross": positions.gross,
        "gross_of_nav": context.of_nav(positions.gross),
        "net": positions.net,
        "net_of_nav": context.of_nav(positions.net),
        "holdings_date": context.book.holdings_date,
        "holdings_are_later": (context.book.holdings_date or context.book.start) > context.inputs.target_date,
        "limit_used": limit_used(context),
        "issued_earlier_var_99": earlier and earlier.var_99,
        "exceptions_to_next_zone": exceptions_to_next_zone(backtest),
        "place_among_models": place_among(var, others),
        "ranked_from": context.through_history.dates[0],
    }
    tables = {
        "headline": numbers,
        "sources": sources(context),
        "other_models": others,
        "last_movers": last_movers(context),
        "attention": table({"concern": concerns}, key="concern", export=False),
    }
    return chapter(findings=findings, values=values, undefined=UNDEFINED, tables=tables)


def headline_table(context: BookContext) -> Table:
    """`rank` is the share of earlier days on which today's book would have had a lower number."""
    past = context.through_history
    ranked = past.numbers if len(past) >= FEWEST_PAST_DAYS and context.stream.scale.gross else {}
    rows: list[dict[str, Any]] = [
        {
            "measure": name,
            "value": money,
            "of_nav": context.of_nav(money),
            "rank": np.mean(ranked[name] < money) if name in ranked else np.nan,
        }
        for name, money in context.risk.items()
    ]
    return table_of_rows(rows, key="measure", undefined=UNDEFINED)


def _is_last_day_held(context: BookContext) -> bool:
    return context.last - 1 in context.as_held.positions


def last_day(context: BookContext) -> dict[str, Any]:
    day, is_held = context.record.last(1), _is_last_day_held(context)
    is_issued = any(each.date == context.book.dates[-2] for each in context.inputs.issued)
    beyond = next((each for each in VARS if day.hits(each)[0]), None)
    held = context.as_held.positions[context.last - 1] if is_held else context.positions
    estimated = context.history.is_estimated(context.last - 1, context.last)
    return {
        "last_pnl": day.realized[0],
        "last_pnl_of_nav": context.of_nav(day.realized[0]),
        "last_var_99": day[MAIN_VAR][0],
        "last_beyond": beyond and beyond.name,
        "judged_by": "through_history" if not is_held else "issued" if is_issued else "recomputed",
        "last_estimated": np.abs(held.values[estimated]).sum() / (held.gross or 1),
    }


def last_movers(context: BookContext) -> Table:
    """The positions that did most to make the last day a profit or a loss."""
    pnl = context.pnl_by_position(context.last, as_held=_is_last_day_held(context))
    columns = largest((pnl * np.sign(pnl.sum())).round(), MOST_MOVERS)
    return table(
        {"instrument": [context.names[at] for at in columns], "pnl": pnl[columns]}, key="instrument", export=False
    )


def sources(context: BookContext) -> Table:
    """The largest sources of risk, then the best hedge if there is one."""
    chapter = context.chapter("positions")
    rows = chapter.tables["positions"].rows
    chosen = [row for row in rows[:MOST_SOURCES] if row["component_var_99"] >= 0.5]
    chosen += rows[-1:] if chapter.values["best_hedge"] else []
    columns = {
        name: [row[name] for row in chosen] for name in ("instrument", "value", "component_var_99", "share_of_risk")
    }
    of_nav = [context.of_nav(value) for value in columns["value"]]
    return table(columns | {"of_nav": of_nav}, key="instrument", undefined=UNDEFINED, export=False)


def other_models(context: BookContext) -> Table:
    """Lowest VaR first."""
    rows: list[dict[str, Any]] = [
        {"model": name, MAIN_VAR.name: numbers[MAIN_VAR.name][-1]}
        for name, numbers in context.forecasts_in_money.items()
        if name not in ("headline", context.inputs.settings.forecast.model)
    ]
    return table_of_rows(sorted(rows, key=lambda row: row[MAIN_VAR.name]), key="model")
