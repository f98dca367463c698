"""All of an edition that comes before Quarto: the results, the document and the charts."""

from concurrent.futures import Future
from dataclasses import dataclass
from importlib import import_module

import msgspec

from analysis.analyse import analyse
from analysis.context import Context
from analysis.inputs import Inputs
from analysis.results import Chapter, Results
from analysis.workshop import Workshop
from report.building.processes import Crew
from report.building.workshop import CachingWorkshop
from report.cache import Cache
from report.document.model import Printable
from report.editions.order import Order

# The slowest chapter that needs no forecasts: another process computes it while this one does the rest.
ASIDE = "study"


@dataclass(frozen=True)
class Draft:
    order: Order
    encoded: bytes  # results.json
    results: Results
    printable: Printable | None


def _compute_aside(inputs: Inputs) -> Chapter:
    return Context(inputs).chapter(ASIDE)


def _load_matplotlib() -> None:
    import_module("report.figures.export")


def _draw(encoded: bytes, chapters: list[str]) -> dict[str, str]:
    from report.figures.export import draw_chapters

    return draw_chapters(msgspec.json.decode(encoded, type=Results), chapters)


class _SharedContext(Context):
    def __init__(self, inputs: Inputs, workshop: Workshop, aside: Future[Chapter]) -> None:
        super().__init__(inputs, workshop)
        self.aside = aside

    def chapter(self, name: str) -> Chapter:
        return self.aside.result() if name == ASIDE else super().chapter(name)


def draft(order: Order, crew: Crew, cache: Cache | None, *, printed: bool) -> Draft:
    """The charts are still being drawn when this returns."""
    aside = crew.second.submit(_compute_aside, msgspec.structs.replace(order.inputs, panel=None))
    if printed:
        crew.second.submit(_load_matplotlib)
    results = analyse(_SharedContext(order.inputs, CachingWorkshop(cache, crew.map), aside))
    encoded = msgspec.json.encode(results)
    if not printed:
        return Draft(order, encoded, results, None)
    from report.document.compose import compose, printed_chapters

    charts = crew.second.submit(_draw, encoded, printed_chapters(results))
    return Draft(order, encoded, results, Printable(compose(results, order.overrides, order.logo), charts.result))
