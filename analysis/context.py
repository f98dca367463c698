"""What a chapter is given: the inputs, and the work that chapters share, done once."""

from collections.abc import Callable
from functools import cached_property
from importlib import import_module

import numpy as np

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.fitter import Fitter
from riskbrief.analysis.forecast import Forecasts
from riskbrief.analysis.inputs import Inputs
from riskbrief.analysis.layouts import LAYOUTS
from riskbrief.analysis.market import Market, market_for
from riskbrief.analysis.models import MODELS
from riskbrief.analysis.position import money_lost, share_of_value
from riskbrief.analysis.record import issued_forecasts, record_of
from riskbrief.analysis.results import Chapter
from riskbrief.analysis.scored import Scored
from riskbrief.analysis.walk_forward import model_named, walk_forward


class Context:
    def __init__(self, inputs: Inputs, fitter: Fitter | None = None) -> None:
        self.inputs = inputs
        self.kind = "series"
        self.study = inputs.settings.study
        self.fitter = fitter or Fitter()
        self.chapters: dict[str, Chapter] = {}
        self.started: dict[str, Callable[[], Chapter]] = {}  # each waits for a chapter that is computed elsewhere

    @property
    def labels(self) -> dict[str, str]:
        """Each model's label, by its name."""
        return {name: model_named(name).LABEL for name in MODELS}

    @cached_property
    def market(self) -> Market:
        """The stream of gains and losses that is forecast."""
        return market_for(self.inputs)

    @property
    def is_short(self) -> bool:
        return self.kind == "series" and self.inputs.settings.report.is_short

    @cached_property
    def price_market(self) -> Market:
        """The same with the price's own returns, whichever way it is held."""
        return self.market.mirrored if self.is_short else self.market

    def of_value(self, loss: float) -> float:
        """The share of the position's value that is lost when the stream's return is minus `loss`."""
        return share_of_value(loss, self.inputs.settings.report.position)

    def in_money(self, loss: float) -> float:
        """What is lost when the stream's return is minus `loss`. NaN without a position."""
        return money_lost(loss, self.inputs.settings.report.position)

    @cached_property
    def forecasts(self) -> Forecasts:
        model = self.inputs.settings.forecast.model
        return walk_forward(self.market, self.inputs.target_date, self.study, self.fitter, page_one=model)

    @cached_property
    def issued(self) -> Scored:
        return issued_forecasts(self.inputs, self.market)

    @cached_property
    def record(self) -> Scored:
        """The headline's forecasts that count. Every exception in the report is read from these."""
        return record_of(self.issued, self.forecasts.headline_scored, self.market)

    def chapter(self, name: str) -> Chapter:
        """The chapter, computed once. Only page one may refuse its input: any other chapter says what it lacks."""
        if name in self.started:
            self.chapters[name] = self.started.pop(name)()
        if name not in self.chapters:
            module = LAYOUTS[self.kind].files_of(name)
            try:
                self.chapters[name] = import_module(f"riskbrief.analysis.chapters.{module}").compute(self)
            except (InputError, ArithmeticError, np.linalg.LinAlgError) as error:
                if name not in LAYOUTS[self.kind].optional:
                    raise
                self.chapters[name] = Chapter(missing=str(error))
        return self.chapters[name]
