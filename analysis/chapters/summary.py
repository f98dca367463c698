"""Page one: tomorrow's numbers, how they moved, how the last day went, and what needs attention."""

from typing import Any

import numpy as np

from riskbrief.analysis.backtests.battery import FEWEST_TESTED_DAYS
from riskbrief.analysis.backtests.traffic_light import RECENT_DAYS
from riskbrief.analysis.context import Context
from riskbrief.analysis.forecast import LAST_DIGIT, VAR_LEVELS, Forecasts
from riskbrief.analysis.market import Market
from riskbrief.analysis.models import headline
from riskbrief.analysis.models.protocol import Period
from riskbrief.analysis.results import Chapter, Table
from riskbrief.analysis.settings import ReportSettings
from riskbrief.analysis.tables import chapter, table, table_of_rows
from riskbrief.analysis.tomorrow import headline_numbers

LITTLE_CHANGE = 0.005  # smaller relative changes would print as 0%
FEWEST_PAST_DAYS = 100
# A risk this high, or a rise this sharp, needs attention even when the model has coped.
HIGH_RANK, SHARP_RISE = 0.95, 0.25
LOSSES = ("var_99", "var_975", "var_95", "es_975", "var_99_10d", "es_975_10d")

UNDEFINED = {
    "rank": f"only one-day forecasts are ranked, and only against {FEWEST_PAST_DAYS} or more earlier days",
    "money": "no position is set, or the number is not a loss",
    "exceptions_to_next_zone": "red is the last zone",
    "limit_used": "no limit is set",
}


def compute(context: Context) -> Chapter:
    forecasts, report = context.forecasts, context.inputs.settings.report
    market, implied = context.market, implied_volatility(context)
    last = len(market.returns) - 1
    today, recomputed = (_numbers_at(context, market, day) for day in (last, last - 1))
    # Like with like: dropping to the closes-only model for a day is no move in risk.
    yesterday = _numbers_at(context, market.closes_only, last - 1) if implied == "not arrived" else recomputed
    change = today["var_99"] / yesterday["var_99"] - 1
    limit_used = report.limit and in_money(today["var_99"], report) / report.limit
    judged_by, last_var = var_for_last_day(context, recomputed)
    last_return = market.returns[-1]
    numbers, others = headline_table(forecasts, today, yesterday, report), other_models(forecasts)
    backtest = context.chapter("exceptions")
    findings = {
        "level": "high" if (numbers.row(measure="var_99")["rank"] or 0) >= HIGH_RANK else "not high",
        "traffic_light": backtest.findings["zone"] if len(forecasts.realized) >= FEWEST_TESTED_DAYS else "none",
        "direction": "little changed" if abs(change) < LITTLE_CHANGE else "up" if change > 0 else "down",
        "last_day": outcome(last_return, last_var),
        "limit": "none" if limit_used is None else "breached" if limit_used > 1 else "within",
        "implied_volatility": implied,
    }
    concerns = attention(context, findings, change)
    values = today | {
        "change": change,
        "close": context.inputs.prices.closes[-1],
        "limit_used": limit_used,
        "last_return": last_return,
        "judged_by": judged_by,
        "implied_is_back": implied == "used" and not _uses_implied(context, last - 1),
        **{f"last_{name}": var for name, var in last_var.items()},
        "exceptions_to_next_zone": exceptions_to_next_zone(backtest),
        "place_among_models": place_among(today["var_99"], others),
        "price_fall_10d": price_fall(today["var_99_10d"]),
        "ranked_from": forecasts.dates[0],
        "fit_days": len(market.returns[forecasts.models["headline"].periods[-1].fit_window]),
    }
    return chapter(
        findings=findings | {"attention": "needed" if concerns else "not needed"},
        values=values,
        undefined=UNDEFINED,
        tables={
            "headline": numbers,
            "other_models": others,
            "attention": table({"concern": concerns}, key="concern", export=False),
        },
    )


def _period_of(context: Context, day: int) -> Period:
    return next(each for each in context.forecasts.models["headline"].periods if day < each.stop)


def _numbers_at(context: Context, market: Market, day: int) -> dict[str, float]:
    return headline_numbers(market, day, _period_of(context, day).fit_at, context.study, context.fitter)


def _uses_implied(context: Context, day: int) -> bool:
    period = _period_of(context, day)
    return bool(headline.uses_implied(context.market, period)[day - period.start])


def price_fall(loss: float) -> float:
    """The share of the price that is lost when the log return is minus `loss`."""
    return -float(np.expm1(-loss))


def in_money(loss: float, report: ReportSettings) -> float:
    return price_fall(loss) * (report.position or np.nan)


def var_for_last_day(context: Context, recomputed: dict[str, float]) -> tuple[str, dict[str, float]]:
    """What the report of the evening before really printed, where there was one."""
    issued = context.inputs.issued
    if issued and issued[-1].date == context.inputs.prices.dates[-2]:
        return "issued", {name: getattr(issued[-1], name) for name in VAR_LEVELS}
    return "recomputed", {name: recomputed[name] for name in VAR_LEVELS}


def outcome(last_return: float, var: dict[str, float]) -> str:
    words = {"var_99": "exception", "var_975": "beyond the 97.5% VaR", "var_95": "beyond the 95% VaR"}
    return next((word for name, word in words.items() if last_return < -var[name]), "within VaR")


def exceptions_to_next_zone(backtest: Chapter) -> int | None:
    light: dict[str, Any] = backtest.values
    start = {"green": "amber_from", "amber": "red_from"}.get(backtest.findings["zone"])
    return light[start] - light["recent_exceptions"] if start else None


def implied_volatility(context: Context) -> str:
    market = context.market
    if context.inputs.implied_source is None:
        return "not asked for"
    if _uses_implied(context, len(market.returns) - 1):
        return "used"
    return "too little history" if market.implied is not None and market.implied[-1] > 0 else "not arrived"


def attention(context: Context, findings: dict[str, str], change: float) -> list[str]:
    """What a reader should act on or look into, the gravest first."""
    backtest, flags = context.chapter("exceptions").findings, context.chapter("data_checks").tables["flags"]
    recent = str(context.market.dates[-RECENT_DAYS:][0])
    concerns = {
        "stale": context.inputs.stale_days > 0,
        "limit": findings["limit"] == "breached",
        "exception": findings["last_day"] == "exception",
        "zone": findings["traffic_light"] in ("amber", "red"),
        "level": findings["level"] == "high",
        "rise": findings["level"] != "high" and change >= SHARP_RISE,
        "monitor": backtest["monitor"] == "alert",
        "data": any(flag["kind"] == "jump" or flag["date"] >= recent for flag in flags.rows),
        "fit": context.forecasts.models["headline"].fits[-1].failure is not None,
    }
    return [name for name, applies in concerns.items() if applies]


def headline_table(
    forecasts: Forecasts, today: dict[str, float], yesterday: dict[str, float], report: ReportSettings
) -> Table:
    """`rank` is the share of earlier days on which the number was lower."""
    model = forecasts.models["headline"]
    past = model.var | {"es_975": model.es_975, "p_loss": model.p_loss}
    ranked = past if len(forecasts.realized) >= FEWEST_PAST_DAYS else {}
    rows: list[dict[str, Any]] = [
        {
            "measure": name,
            "value": value,
            "day_before": yesterday[name],
            "change": value - yesterday[name],
            "rank": np.mean(past[name][:-1] < past[name][-1]) if name in ranked else np.nan,
            "money": in_money(value, report) if name in LOSSES else np.nan,
        }
        for name, value in today.items()
    ]
    return table_of_rows(rows, key="measure", undefined=UNDEFINED)


def other_models(forecasts: Forecasts) -> Table:
    """Lowest VaR first."""
    rows: list[dict[str, Any]] = [
        {"model": name, "var_99": model.var["var_99"][-1], "es_975": model.es_975[-1], "p_loss": model.p_loss[-1]}
        for name, model in forecasts.models.items()
        if name != "headline"
    ]
    return table_of_rows(sorted(rows, key=lambda row: row["var_99"]), key="model")


def place_among(var_99: float, others: Table) -> str:
    lowest, highest = others["var_99"][0] - LAST_DIGIT, others["var_99"][-1] + LAST_DIGIT
    return "above" if var_99 > highest else "below" if var_99 < lowest else "within"
