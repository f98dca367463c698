"""The way in: inputs to results."""

from collections.abc import Sequence

from riskbrief.analysis.chapters import CHAPTERS
from riskbrief.analysis.context import Context
from riskbrief.analysis.models import MODELS
from riskbrief.analysis.results import SCHEMA_VERSION, Results
from riskbrief.analysis.walk_forward import model_named


def analyse(context: Context, chapters: Sequence[str] = CHAPTERS) -> Results:
    inputs = context.inputs
    return Results(
        schema_version=SCHEMA_VERSION,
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
        chapters={name: context.chapter(name) for name in chapters},
    )
