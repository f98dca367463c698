"""What a chapter is given: the inputs, and the work that chapters share, done once."""

from functools import cached_property
from importlib import import_module

from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.forecast import Forecasts
from riskbrief.analysis.inputs import Inputs
from riskbrief.analysis.market import Market, market_of
from riskbrief.analysis.results import Chapter
from riskbrief.analysis.walk_forward import walk_forward


class Context:
    def __init__(self, inputs: Inputs, fitter: Fitter | None = None) -> None:
        self.inputs = inputs
        self.study = inputs.settings.study
        self.fitter = fitter or Fitter()
        self.chapters: dict[str, Chapter] = {}

    @cached_property
    def market(self) -> Market:
        return market_of(self.inputs.prices, self.inputs.implied, self.inputs.panel)

    @cached_property
    def forecasts(self) -> Forecasts:
        return walk_forward(self.market, self.inputs.target_date, self.study, self.fitter)

    def chapter(self, name: str) -> Chapter:
        if name not in self.chapters:
            self.chapters[name] = import_module(f"riskbrief.analysis.chapters.{name}").compute(self)
        return self.chapters[name]
