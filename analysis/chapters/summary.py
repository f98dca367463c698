"""Page one: tomorrow's numbers, how they moved, how the last day went, and what needs attention."""

from typing import Any, Literal, TypedDict, cast

import numpy as np

from riskbrief.analysis.backtests.traffic_light import Zone
from riskbrief.analysis.book import actual
from riskbrief.analysis.chapters.limits import limit_concerns, limit_state, limit_used
from riskbrief.analysis.context import Context
from riskbrief.analysis.fits import Period
from riskbrief.analysis.market import Market
from riskbrief.analysis.measures import LAST_DIGIT, MAIN_ES, MAIN_VAR, MEASURES, VARS
from riskbrief.analysis.position import money_lost
from riskbrief.analysis.results import Chapter, Table
from riskbrief.analysis.settings import POOLED_NETWORK
from riskbrief.analysis.tables import chapter, table, table_of_rows
from riskbrief.analysis.tomorrow import headline_numbers

LITTLE_CHANGE = 0.005  # smaller relative changes would print as 0%
FEWEST_PAST_DAYS = 100
RECENT_RANGES = 20
# A risk this high, or a rise this sharp, needs attention even when the model has coped.
HIGH_RANK, SHARP_RISE = 0.95, 0.25
UNDEFINED = {
    "rank": f"only one-day forecasts are ranked, and only against {FEWEST_PAST_DAYS} or more earlier days",
    "money": "no position is set, or the number is not a loss",
    "exceptions_to_next_zone": "there is no further zone",
    "limit_used": "no limit is set, or none could be measured",
    "position_before": "the position has not changed since the last report",
    "last_issued_of_nav": "no forecast was issued for the last day",
    "last_pnl": "no position is set",
    **dict.fromkeys(["of_nav", "of_nav_day_before"], "the number is not a loss"),
    "last_beyond": "the last day was within every VaR",
    "last_beyond_of_nav": "the last day was within every VaR",
    "issued_earlier_of_nav": "no earlier revision stands as the issued forecast",
}

ImpliedUse = Literal["used", "not arrived", "too little history", "not read by the model", "not asked for"]


class Findings(TypedDict, total=False):
    level: Literal["high", "not high"]
    traffic_light: Zone
    direction: Literal["up", "down", "little changed"]
    last_day: Literal["exception", "beyond a lower VaR", "within VaR"]
    limit: Literal["breached", "not measured", "within", "none"]
    implied_volatility: ImpliedUse
    attention: Literal["needed", "not needed"]


def compute(context: Context) -> Chapter:
    forecasts, market, implied = context.forecasts, context.market, implied_volatility(context)
    last, earlier = len(market.returns) - 1, context.inputs.issued_earlier
    today = _numbers_at(context, market, last)
    # A day without implied volatility is no move in risk, so the day before does without it too.
    yesterday = _numbers_at(context, market.without_implied if implied == "not arrived" else market, last - 1)
    numbers, others = headline_table(context, today, yesterday), other_models(context)
    values = today | movement(context, today[MAIN_VAR.name], yesterday[MAIN_VAR.name]) | last_day(context)
    change = values["change"]
    findings = common_findings(context, numbers, change, values["last_beyond"])
    findings["implied_volatility"] = implied
    concerns = attention(context, findings, change)
    findings["attention"] = "needed" if concerns else "not needed"
    values |= {
        "uses_ranges": uses_ranges(context),
        "close": context.inputs.prices.closes[-1],
        "limit_used": limit_used(context),
        "issued_earlier_of_nav": context.of_value(earlier.var_99)
        if earlier and earlier.is_short == context.is_short
        else None,
        "implied_is_back": implied == "used" and not _uses_implied(context, last - 1),
        "exceptions_to_next_zone": exceptions_to_next_zone(context.chapter("exceptions")),
        "place_among_models": place_among(today[MAIN_VAR.name], others),
        "large_loss_of_nav": context.of_value(-context.study.loss_threshold),
        "ranked_from": market.dates[forecasts.headline_periods[0].start],
        "fit_days": len(market.returns[forecasts.models["headline"].periods[-1].fit_window]),
    }
    tables = {
        "headline": numbers,
        "other_models": others,
        "attention": table({"concern": concerns}, key="concern", export=False),
    }
    return chapter(findings=findings, values=values, undefined=UNDEFINED, tables=tables)


def _period_of(context: Context, day: int) -> Period:
    return next(each for each in context.forecasts.models["headline"].periods if day < each.stop)


def _numbers_at(context: Context, market: Market, day: int) -> dict[str, Any]:
    return headline_numbers(market, day, _period_of(context, day).fit_at, context.inputs.settings, context.fitter)


def _uses_implied(context: Context, day: int) -> bool:
    forecast, period = context.forecasts.models["headline"], _period_of(context, day)
    used = forecast.fits[forecast.periods.index(period)].uses_implied
    return used is not None and bool(used[day - period.start])


def movement(context: Context, var: float, var_before: float) -> dict[str, Any]:
    """The change in VaR. If the position has changed, the change is that in money."""
    report, previous = context.inputs.settings.report, context.inputs.previous
    held = previous.settings.report.position if previous else None
    resized = bool(held and report.position and held != report.position)
    if previous and resized and previous.settings.report.is_short != report.is_short:
        var_before = _numbers_at(context, context.market.mirrored, len(context.market.dates) - 2)[MAIN_VAR.name]
    money, money_before = context.in_money(var), money_lost(var_before, held if resized else report.position)
    return {
        "change": (money / money_before if resized else context.of_value(var) / context.of_value(var_before)) - 1,
        "position_before": held if resized else None,
    }


def last_day(context: Context) -> dict[str, Any]:
    """The last return against the forecast that counts for it, which is also the one that the traffic light reads."""
    day, inputs = context.record.last(1), context.inputs
    position, previous = inputs.settings.report.position, inputs.previous and inputs.previous.settings.report
    # The day's result is that of the position in the last report, unless that was on the other side.
    held = (
        previous.position
        if position and previous and previous.position and previous.is_short == context.is_short
        else position
    )
    var, printed = day[MAIN_VAR][0], context.issued.on(day.dates)[MAIN_VAR.name][0]
    beyond = next((each for each in VARS if day.hits(each)[0]), None)
    return {
        "last_return": day.realized[0],
        "last_price_change": np.expm1(context.price_market.returns[-1]),
        "last_pnl": np.expm1(context.price_market.returns[-1]) * (held or np.nan),
        "judged_by": "recomputed" if np.isnan(printed) else "issued" if var == printed else "corrected",
        "last_var_99": var,
        "last_var_of_nav": context.of_value(var),
        "last_issued_of_nav": context.of_value(printed),
        "last_beyond": beyond and beyond.name,
        "last_beyond_of_nav": beyond and context.of_value(day[beyond][0]),
    }


def exceptions_to_next_zone(backtest: Chapter) -> int | None:
    light: dict[str, Any] = backtest.values
    start = {"green": "amber_from", "amber": "red_from"}.get(backtest.findings["zone"])
    return light[start] - light["recent_exceptions"] if start else None


def implied_volatility(context: Context) -> ImpliedUse:
    market = context.market
    if context.inputs.implied_source is None:
        return "not asked for"
    if context.forecasts.models["headline"].fits[-1].uses_implied is None:
        return "not read by the model"
    if _uses_implied(context, len(market.returns) - 1):
        return "used"
    return "too little history" if market.implied is not None and market.implied[-1] > 0 else "not arrived"


def uses_ranges(context: Context) -> bool:
    """Whether the forecast read a real range on any of the last days."""
    ranges, model = context.market.ranges, context.inputs.settings.forecast.model
    return model == POOLED_NETWORK and ranges is not None and bool(np.isfinite(ranges[-RECENT_RANGES:]).any())


def _is_unfamiliar(context: Context) -> bool:
    """Whether page one's network reads inputs outside all that it was trained on."""
    outside = context.chapter("network").findings.get("quantile_net_inputs") == "outside"
    return outside and context.inputs.settings.forecast.model == POOLED_NETWORK


def common_findings(context: Context, headline: Table, change: float, beyond: str | None) -> Findings:
    """Page one's findings for both a series and a book. `beyond` is the highest VaR that the last day exceeded."""
    return Findings(
        level="high" if (headline.row(measure=MAIN_VAR.name)["rank"] or 0) >= HIGH_RANK else "not high",
        traffic_light=cast(Zone, context.chapter("exceptions").findings["zone"]),
        direction="little changed" if abs(change) < LITTLE_CHANGE else "up" if change > 0 else "down",
        last_day="exception" if beyond == MAIN_VAR.name else "beyond a lower VaR" if beyond else "within VaR",
        limit=limit_state(context),
    )


def common_concerns(context: Context, findings: Findings, change: float) -> dict[str, bool]:
    """Whether each concern of both a series and a book applies, the gravest first."""
    backtest, checks = context.chapter("exceptions"), context.chapter("data_checks").findings
    return {
        "stale": context.inputs.stale_days > 0,
        **limit_concerns(context),
        "exception": findings["last_day"] == "exception",
        "actual": context.kind == "book" and actual.needs_attention(backtest.values),
        "data": checks["doubt"] == "open",
        "gaps": checks.get("gaps") == "notable",
        "zone": findings["traffic_light"] in ("amber", "red"),
        "level": findings["level"] == "high",
        "rise": findings["level"] != "high" and change >= SHARP_RISE,
        "monitor": backtest.findings["monitor"] == "alert",
        "coverage": backtest.findings.get("coverage", "not rejected") != "not rejected",
        "shortfall": backtest.findings.get("shortfall") == "understated",
    }


def attention(context: Context, findings: Findings, change: float) -> list[str]:
    """What a reader should act on or look into, the gravest first. Every warning on page one is among these."""
    concerns = common_concerns(context, findings, change) | {
        "calibration": context.chapter("calibration").findings.get("calibration") == "rejected",
        "unfamiliar": _is_unfamiliar(context),
        "implied": findings["implied_volatility"] == "not arrived",
        "fit": context.forecasts.models["headline"].fits[-1].failure is not None,
    }
    return [name for name, applies in concerns.items() if applies]


def headline_table(context: Context, today: dict[str, float], yesterday: dict[str, float]) -> Table:
    """`of_nav` is a loss as a share of value. `rank` is the share of earlier days on which the number was lower."""
    past, latest = context.forecasts.headline_scored, context.forecasts.models["headline"].latest
    ranked, losses = past.numbers if len(past) >= FEWEST_PAST_DAYS else {}, [each.name for each in MEASURES]
    rows: list[dict[str, Any]] = [
        {
            "measure": name,
            "value": value,
            "day_before": yesterday[name],
            "change": value - yesterday[name],
            "rank": np.mean(ranked[name] < latest[name]) if name in ranked else np.nan,
            "money": context.in_money(value) if name in losses else np.nan,
            "of_nav": context.of_value(value) if name in losses else np.nan,
            "of_nav_day_before": context.of_value(yesterday[name]) if name in losses else np.nan,
        }
        for name, value in today.items()
    ]
    return table_of_rows(rows, key="measure", undefined=UNDEFINED)


def other_models(context: Context) -> Table:
    """Lowest VaR first."""
    rows: list[dict[str, Any]] = [
        {"model": name}
        | {number: model.latest[number] for number in (MAIN_VAR.name, MAIN_ES.name, "p_loss")}
        | {"of_nav": context.of_value(model.latest[MAIN_VAR.name])}
        for name, model in context.forecasts.models.items()
        if name not in ("headline", context.inputs.settings.forecast.model)
    ]
    return table_of_rows(sorted(rows, key=lambda row: row[MAIN_VAR.name]), key="model")


def place_among(var: float, others: Table) -> str:
    lowest, highest = others[MAIN_VAR.name][0] - LAST_DIGIT, others[MAIN_VAR.name][-1] + LAST_DIGIT
    return "above" if var > highest else "below" if var < lowest else "within"
