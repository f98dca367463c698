"""All of an edition that comes before Quarto: the results, the document and the charts."""

from concurrent.futures import Future
from dataclasses import dataclass
from importlib import import_module

import msgspec

from riskbrief.analysis.analyse import analyse
from riskbrief.analysis.context import Context
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.inputs import Inputs
from riskbrief.analysis.results import Chapter, Results
from riskbrief.report.building.fitter import CachingFitter
from riskbrief.report.building.processes import Crew
from riskbrief.report.cache import Cache
from riskbrief.report.document.model import Printable
from riskbrief.report.editions.request import BuildRequest

# The slowest chapter that needs no forecasts: another process computes it while this one does the rest.
ASIDE = "study"


@dataclass(frozen=True)
class Draft:
    request: BuildRequest
    encoded: bytes  # results.json
    results: Results
    printable: Printable | None


def _compute_aside(inputs: Inputs) -> Chapter:
    return Context(inputs).chapter(ASIDE)


def _load_matplotlib() -> None:
    import_module("riskbrief.report.figures.export")


def _draw(encoded: bytes, chapters: list[str]) -> dict[str, str]:
    from riskbrief.report.figures.export import draw_chapters

    return draw_chapters(msgspec.json.decode(encoded, type=Results), chapters)


class _SharedContext(Context):
    def __init__(self, inputs: Inputs, fitter: Fitter, aside: Future[Chapter]) -> None:
        super().__init__(inputs, fitter)
        self.aside = aside

    def chapter(self, name: str) -> Chapter:
        return self.aside.result() if name == ASIDE else super().chapter(name)


def draft(request: BuildRequest, crew: Crew, cache: Cache | None, *, printed: bool) -> Draft:
    """The charts are still being drawn when this returns."""
    aside = crew.second.submit(_compute_aside, msgspec.structs.replace(request.inputs, panel=None))
    if printed:
        crew.second.submit(_load_matplotlib)
    results = analyse(_SharedContext(request.inputs, CachingFitter(cache, crew.map), aside))
    encoded = msgspec.json.encode(results)
    if not printed:
        return Draft(request, encoded, results, None)
    from riskbrief.report.document.compose import compose, printed_chapters

    charts = crew.second.submit(_draw, encoded, printed_chapters(results))
    return Draft(request, encoded, results, Printable(compose(results, request.overrides, request.logo), charts.result))
