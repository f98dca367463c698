"""A book's VaR and ES over several days, in money, and both backtests at each horizon."""

import numpy as np

from riskbrief.analysis.backtests.overlap import FEWEST_PERIODS
from riskbrief.analysis.book.as_held import outcome
from riskbrief.analysis.book.context import BookContext
from riskbrief.analysis.book.forecaster import Headline
from riskbrief.analysis.book.scale import Scale
from riskbrief.analysis.chapters import horizons
from riskbrief.analysis.horizons import Ahead, horizon_forecasts
from riskbrief.analysis.measures import HORIZONS, MAIN_ES, MAIN_VAR, ONE_DAY
from riskbrief.analysis.results import Chapter, Table
from riskbrief.analysis.scored import Numbers, Scored
from riskbrief.analysis.tables import chapter, table_of_rows

UNDEFINED = {"of_nav": "the net asset value is near zero or below"}


def compute(context: BookContext) -> Chapter:
    if not context.stream.scale.gross:
        return Chapter(missing="the book has no risk")
    in_returns = horizon_forecasts(context.forecasts, context.inputs.settings, context.fitter)
    ahead = {key: in_money(each, context.stream.scale) for key, each in in_returns.items()}
    held = as_held(context)
    tests = horizons.backtests(ahead | held)
    tested = tests.row(days=horizons.CHARTED_DAYS, model="headline", measure=MAIN_VAR.name)
    tables = {
        "horizons": horizons.history(ahead),
        "horizons_latest": latest(ahead, context),
        "horizon_backtests": tests,
        "horizon_scores": horizons.comparisons(in_returns),
    }
    return chapter(
        findings={"ten_day_coverage": tested["verdict"]},
        values={"charted_days": horizons.CHARTED_DAYS, "fewest_periods": FEWEST_PERIODS},
        tables=tables | ({"horizons_as_held": horizons.history(held)} if held else {}),
    )


def in_money(ahead: Ahead, scale: Scale) -> Ahead:
    def converted(numbers: Numbers) -> Numbers:
        return {name: scale.money(losses) for name, losses in numbers.items()}

    scored = Scored(ahead.scored.dates, -scale.money(-ahead.scored.realized), converted(ahead.scored.numbers))
    return Ahead(ahead.dates, converted(ahead.numbers), scored)


def as_held(context: BookContext) -> dict[tuple[int, str], Ahead]:
    """Set each past close's forecasts against what its holdings made if they were then left unchanged."""
    held, dates = context.as_held, context.history.observed.dates
    if not held.streams:
        return {}
    measures = [each._replace(days=days) for days in HORIZONS[1:] for each in ONE_DAY]
    model = Headline(context.inputs.settings, context.fitter)
    forecasts = [each.scale.money(model.losses(each.dates, each.returns, measures)) for each in held.streams.values()]
    by_measure, made_on, found = (
        dict(zip(measures, np.transpose(forecasts), strict=True)),
        np.array([*held.streams]),
        {},
    )
    for days in HORIZONS[1:]:
        numbers = {each.name: losses for each, losses in by_measure.items() if each.days == days}
        closed = made_on[made_on + days <= context.last]
        pnl = np.array([outcome(context.history, held.positions[day], day, days).sum() for day in closed])
        scored = Scored(dates[closed + days], pnl, {name: losses[: len(closed)] for name, losses in numbers.items()})
        found[days, "as_held"] = Ahead(dates[made_on], numbers, scored)
    return found


def latest(ahead: dict[tuple[int, str], Ahead], context: BookContext) -> Table:
    rows = [
        {"days": days, "model": model, "of_nav": context.of_nav(each.numbers[MAIN_VAR.name][-1])}
        | {measure.name: each.numbers[measure.name][-1] for measure in (MAIN_VAR, MAIN_ES)}
        for (days, model), each in ahead.items()
    ]
    return table_of_rows(rows, key=("days", "model"), undefined=UNDEFINED, export=False)
