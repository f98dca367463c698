"""The way in: inputs to results."""

from collections.abc import Sequence

from riskbrief.analysis.context import Context
from riskbrief.analysis.layouts import LAYOUTS
from riskbrief.analysis.models import MODELS
from riskbrief.analysis.results import SCHEMA_VERSION, Results
from riskbrief.analysis.walk_forward import model_named


def analyse(context: Context, chapters: Sequence[str] = ()) -> Results:
    """Compute the named chapters, or by default all those of the context's kind of report."""
    inputs = context.inputs
    return Results(
        schema_version=SCHEMA_VERSION,
        kind=context.kind,
        series=inputs.series,
        date=inputs.prices.dates[-1],
        target_date=inputs.target_date,
        calendar=inputs.calendar,
        stale_days=inputs.stale_days,
        backfilled=inputs.backfilled,
        source=inputs.source,
        implied_source=inputs.implied_source,
        panel_source=inputs.panel_source,
        settings=inputs.settings,
        models={name: model_named(name).LABEL for name in MODELS},
        chapters={name: context.chapter(name) for name in chapters or LAYOUTS[context.kind].chapters},
    )
