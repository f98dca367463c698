"""Build and publish the editions of one series."""

import datetime
from dataclasses import dataclass
from pathlib import Path

from riskbrief.report.building.plan import Plan, request_for
from riskbrief.report.building.producers import Producer
from riskbrief.report.config import Config
from riskbrief.report.editions.edition import Edition
from riskbrief.report.editions.index import forget_removed
from riskbrief.report.editions.store import store_of
from riskbrief.report.sources.fred import Fred
from riskbrief.report.sources.load import load
from riskbrief.report.sources.series import Loaded

HISTORY = "_history"


@dataclass(frozen=True)
class Built:
    edition: Edition
    new: bool
    stale_days: int


@dataclass(frozen=True)
class Builder:
    config: Config
    out: Path
    formats: frozenset[str]
    fred: Fred
    producer: Producer

    def load(self, as_of: datetime.date | None) -> Loaded:
        return load(self.config.data, self.fred, self.out / HISTORY, as_of, self.config.settings)

    def build(self, loaded: Loaded, as_of: datetime.date | None, *, backfill: bool = False) -> Built:
        request = request_for(self.config, loaded, as_of)
        plan = Plan(store_of(self.out, request.inputs.series), request, self.formats, backfill, as_of)
        # The slow work takes no lock, and writes nothing if it fails. If another run has meanwhile published
        # something that this edition should have known of, it is built again.
        while not (edition := plan.existing()):
            completed = plan.completed_request()
            files = self.producer(completed, self.formats, self.config.report.quarto)
            with plan.store.lock():
                if not plan.existing() and plan.completed_request() == completed:
                    forget_removed(plan.store)
                    return Built(plan.store.publish(plan.date, files), True, request.inputs.stale_days)
        if not plan.store.latest_is_right():  # a run was killed just after publishing
            with plan.store.lock():
                plan.store.point_latest()
        return Built(edition, False, request.inputs.stale_days)

    def missed(self, loaded: Loaded, first: datetime.date, last: datetime.date) -> list[datetime.date]:
        """The closes from `first` to `last` that have no edition."""
        built = {name[:10] for name in store_of(self.out, self.config.data.name).names()}
        return [day for day in loaded.closes.prices.dates if first <= day <= last and str(day) not in built]
