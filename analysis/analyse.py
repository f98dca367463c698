"""The way in: inputs to results."""

from collections.abc import Sequence

from riskbrief.analysis.book.context import BookContext
from riskbrief.analysis.context import Context
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.inputs import Inputs
from riskbrief.analysis.layouts import LAYOUTS, ONLY_IF_SET
from riskbrief.analysis.outside.context import OutsideContext
from riskbrief.analysis.results import SCHEMA_VERSION, Results


def context_of(inputs: Inputs, fitter: Fitter | None = None) -> Context:
    if inputs.outside:
        return OutsideContext(inputs, fitter)
    return BookContext(inputs, fitter) if inputs.book else Context(inputs, fitter)


def analyse(context: Context, chapters: Sequence[str] = ()) -> Results:
    """Compute the named chapters, or by default all those of the context's kind of report."""
    inputs, layout = context.inputs, LAYOUTS[context.kind]
    asked = [name for name in layout.on_request if name in (inputs.settings.report.chapters or ())]
    computed = {name: context.chapter(name) for name in chapters or (*layout.chapters, *asked)}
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
        price_sources=inputs.price_sources,
        rate_sources=inputs.rate_sources,
        settings=inputs.settings,
        models=context.labels,
        chapters={name: each for name, each in computed.items() if not (name in ONLY_IF_SET and each.missing)},
    )
