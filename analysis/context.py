"""What a chapter is given: the inputs, and the work that chapters share, done once."""

from functools import cached_property
from importlib import import_module

from analysis.forecast import Forecasts
from analysis.inputs import Inputs
from analysis.market import Market, market_of
from analysis.results import Chapter
from analysis.walk_forward import walk_forward
from analysis.workshop import Workshop


class Context:
    def __init__(self, inputs: Inputs, workshop: Workshop | None = None) -> None:
        self.inputs = inputs
        self.study = inputs.settings.study
        self.workshop = workshop or Workshop()
        self.chapters: dict[str, Chapter] = {}

    @cached_property
    def market(self) -> Market:
        return market_of(self.inputs.prices, self.inputs.implied, self.inputs.panel)

    @cached_property
    def forecasts(self) -> Forecasts:
        return walk_forward(self.market, self.inputs.target_date, self.study, self.workshop)

    def chapter(self, name: str) -> Chapter:
        if name not in self.chapters:
            self.chapters[name] = import_module(f"analysis.chapters.{name}").compute(self)
        return self.chapters[name]
