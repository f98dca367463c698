"""Each limit's use today and over the year, and its breaches. Page one, the mail and the terminal read these."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import asdict, fields
from datetime import date
from typing import Any

import numpy as np
from msgspec import structs

from riskbrief.analysis.context import Context
from riskbrief.analysis.limits.exposure import Reading, limits_of, measure_of
from riskbrief.analysis.limits.held import held_on, size_today
from riskbrief.analysis.limits.record import YEAR, Breach, breaches_in, earlier_days, limit_day
from riskbrief.analysis.results import Chapter, Table
from riskbrief.analysis.stress.portfolio import portfolio_of
from riskbrief.analysis.stress_settings import Limit, LimitDay
from riskbrief.analysis.tables import chapter, table, table_of_rows
from riskbrief.analysis.tomorrow import headline_losses

STATES = ("breached", "not measured", "warning", "within")  # the gravest first
NOT_MEASURED = "its scenario has no result, or the net asset value or the reference book's figure is not above zero"
UNDEFINED = {
    **dict.fromkeys(["amount", "allowed", "use", "highest_use", "lowest_use", "mean_use"], NOT_MEASURED),
    **dict.fromkeys(["breach_began", "breach_days"], "the limit is not breached"),
    "ended": "the breach has not ended",
}


def compute(context: Context) -> Chapter:
    inputs, limits = context.inputs, limits_of(context.inputs.settings)
    if not limits or not (portfolio := portfolio_of(context)):
        return Chapter(missing="no limit is set")
    dates, held, size = portfolio.book.dates, held_on(context, portfolio), size_today(context)
    today, year_from = held(portfolio.day, size), dates[-YEAR:][0]
    assert today is not None
    # A limit that is new to a running report did not apply before, whatever was held.
    as_held = context.kind == "book" and inputs.previous is None
    record: list[dict[str, Any]] = []
    rows, breaches, replayed = [], [], []
    for limit in limits:
        days = earlier_days(limit, inputs.limit_days, dates, held, size=size, as_held=as_held)
        days.append(limit_day(limit, today, limit.level, "backfilled" if inputs.backfilled else "reported"))
        found = [each for each in breaches_in(days, dates) if (each.ended or date.max) >= year_from]
        # One day more is kept, to show that the oldest breach began no earlier.
        older = bisect_left(days, min([year_from, *(each.began for each in found)]), key=lambda each: each.date)
        record += map(structs.asdict, days[max(older - 1, 0) :])
        breaches += [{"limit": limit.name} | asdict(each) for each in found]
        replayed += (before := before_the_record(context, limit, days, year_from))
        row = limit_row(limit, [each for each in days if each.date >= year_from], found)
        rows.append(row | {"has_chart": row["mean_use"] is not None and len(days) + len(before) > 1})
    rows.sort(key=lambda row: (STATES.index(row["state"]), -(row["use"] or 0)))
    uses, gravest = [row["use"] for row in rows if row["use"] is not None], rows[0]["state"]
    tables = {
        "limits": table_of_rows(rows, key="limit", undefined=UNDEFINED),
        "limit_history": _table(record, LimitDay.__struct_fields__, key=("limit", "date")),
        "limit_breaches": _table(breaches, ["limit", *(each.name for each in fields(Breach))], key=("limit", "began")),
        "before_the_record": _table(replayed, ["limit", "date", "use"], key=("limit", "date"), export=False),
    }
    values = {
        "state": "within" if gravest == "warning" else gravest,
        "highest_use": max(uses, default=None),
        "year_days": YEAR,
    }
    return chapter(values=values, tables=tables, undefined=UNDEFINED)


def limit_state(context: Context) -> Any:
    """Return page one's finding on all the limits. At a warning level a limit is still within."""
    return context.chapter("limits").values.get("state", "none")


def limit_used(context: Context) -> Any:
    return context.chapter("limits").values.get("highest_use")


def limit_concerns(context: Context) -> dict[str, bool]:
    limits = context.chapter("limits")
    states = [] if limits.missing else limits.tables["limits"]["state"]
    return {
        "limit": "breached" in states,
        "limit_not_measured": "not measured" in states,
        "limit_warning": "warning" in states and "breached" not in states,
    }


def limit_row(limit: Limit, year: Sequence[LimitDay], breaches: Sequence[Breach]) -> dict[str, Any]:
    today, uses = year[-1], [each.use for each in year if each.use is not None]
    state = Reading(*(np.nan if x is None else x for x in (today.amount, today.allowed))).state(limit.warning)
    breach = breaches[-1] if state == "breached" else None
    return {
        "limit": limit.name,
        "amount": today.amount,
        "allowed": today.allowed,
        "use": today.use,
        "state": state,
        "warning": limit.warning,
        "breach_began": breach and breach.began,
        "breach_days": breach and breach.days,
        "lowest_use": min(uses, default=None),
        "highest_use": max(uses, default=None),
        "mean_use": np.mean(uses) if uses else None,
        "first_day": year[0].date,
        "days": len(year),
        "reported_days": sum(each.basis == "reported" for each in year),
        "recomputed_days": sum(each.basis != "reported" for each in year),
        "measure": limit.measure,
        "horizon": limit.days,
        "stress": limit.stress,
        "group": limit.group,
        "form": limit.form,
        "level": limit.level,
    }


def before_the_record(context: Context, limit: Limit, days: Sequence[LimitDay], start: date) -> list[dict[str, Any]]:
    """The use on the year's earlier days had today's positions been held. Only the whole's VaR or ES has one."""
    measure, allowed, market = measure_of(limit), days[-1].allowed or 0, context.market
    if measure is None or limit.group or limit.multiple or allowed <= 0 or days[0].date <= start:
        return []
    periods = [each for each in context.forecasts.headline_periods if each.stop > len(market.dates) - YEAR]
    losses = headline_losses(market, periods, [measure], context.inputs.settings, context.fitter)[measure]
    return [
        {"limit": limit.name, "date": day, "use": context.in_money(loss) / allowed}
        for day, loss in zip(market.dates[periods[0].start :].tolist(), losses, strict=True)
        if start <= day < days[0].date
    ]


def _table(rows: list[dict[str, Any]], names: Sequence[str], *, key: tuple[str, ...], export: bool = True) -> Table:
    return table({name: [row[name] for row in rows] for name in names}, key=key, undefined=UNDEFINED, export=export)
