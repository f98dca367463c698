"""Page one's block on what changed since the last report. It has no findings, and the diff leaves it out."""

from riskbrief.analysis.changes.causes import Move, moves
from riskbrief.analysis.changes.compare import LEFT_OUT, as_compared
from riskbrief.analysis.changes.data import data_change
from riskbrief.analysis.changes.flips import ROUTINE, Flip, flips
from riskbrief.analysis.context import Context
from riskbrief.analysis.layouts import LAYOUTS
from riskbrief.analysis.measures import LAST_DIGIT, MAIN_VAR
from riskbrief.analysis.results import Chapter, Table
from riskbrief.analysis.settings import ReportSettings
from riskbrief.analysis.tables import chapter, table
from riskbrief.analysis.tomorrow import one_day_numbers

SAID_ABOVE = ("summary.attention", "summary.level", "summary.last_day")  # by the lead sentence
# A finding that either edition could not test has not changed.
NO_VERDICT = {None, "not compared", "not tested"}
ALWAYS_PRINTED = ("summary", "exceptions")  # page one gives the backtest's state even without its chapter


def compute(context: Context) -> Chapter:
    previous = context.inputs.previous
    if previous is None:
        return Chapter(missing="there is no earlier edition to compare with")
    others = [name for name in LAYOUTS[context.kind].chapters if name not in LEFT_OUT]
    current = as_compared(context.inputs, {name: context.chapter(name) for name in others})
    move = moves(previous, current, context.fitter, forecaster=one_day_numbers)[MAIN_VAR.name]
    revised = data_change(previous.prices, current.prices).revised
    flipped = flips(previous.findings, current.findings, same_code=previous.code == current.code)
    news = [flip for flip in flipped if is_news(flip, current.settings.report)]
    return chapter(
        values={
            "previous_date": previous.prices.dates[-1],
            "previous_var_99": move.old,
            "var_99": move.new,
            "change": move.change,
            "window_starts_earlier": current.prices.dates[0] < previous.prices.dates[0],
            "changed_conclusions": len(flipped),
            "revised_closes": len(revised),
            "last_revised": revised[-1].date if revised else None,
        },
        undefined={"last_revised": "no close was revised"},
        tables={"causes": causes(move), "flips": flips_table(news)},
    )


def is_news(flip: Flip, report: ReportSettings) -> bool:
    printed = report.chapters is None or flip.finding.partition(".")[0] in (*ALWAYS_PRINTED, *report.chapters)
    return printed and NO_VERDICT.isdisjoint((flip.old, flip.new)) and flip.finding not in (*ROUTINE, *SAID_ABOVE)


def causes(move: Move) -> Table:
    """The largest first."""
    names = sorted(move.causes, key=lambda name: -abs(move.causes[name]))
    parts = [move.causes[name] for name in names]
    columns = {"cause": names, "part": parts, "visible": [abs(part) >= LAST_DIGIT / 2 for part in parts]}
    return table(columns, key="cause", export=False)


def flips_table(news: list[Flip]) -> Table:
    columns = {name: [getattr(flip, name) for flip in news] for name in ("finding", "old", "new")}
    return table(columns, key="finding", export=False)
