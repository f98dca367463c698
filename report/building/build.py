"""Build and publish the editions of one series."""

import datetime
from dataclasses import dataclass
from pathlib import Path

from report.building.plan import Plan, order_for
from report.building.producers import Producer
from report.config import Config
from report.editions.edition import Edition
from report.editions.index import forget_removed
from report.editions.shelf import shelf_of
from report.sources.fred import Fred
from report.sources.load import load
from report.sources.series import Loaded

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
        return load(self.config.data, self.fred, self.out / HISTORY, as_of)

    def build(self, loaded: Loaded, as_of: datetime.date | None, *, backfill: bool = False) -> Built:
        order = order_for(self.config, loaded, as_of)
        plan = Plan(shelf_of(self.out, order.inputs.series), order, self.formats, backfill)
        # The slow work takes no lock, and writes nothing if it fails. If another run has meanwhile published
        # something that this edition should have known of, it is built again.
        while not (edition := plan.existing()):
            completed = plan.completed_order()
            files = self.producer(completed, self.formats, self.config.report.quarto)
            with plan.shelf.lock():
                if not plan.existing() and plan.completed_order() == completed:
                    forget_removed(plan.shelf)
                    return Built(plan.shelf.publish(plan.date, files), True, order.inputs.stale_days)
        if not plan.shelf.latest_is_right():  # a run was killed just after publishing
            with plan.shelf.lock():
                plan.shelf.point_latest()
        return Built(edition, False, order.inputs.stale_days)

    def missed(self, loaded: Loaded, first: datetime.date, last: datetime.date) -> list[datetime.date]:
        """The closes from `first` to `last` that have no edition."""
        built = {name[:10] for name in shelf_of(self.out, self.config.data.name).names()}
        return [day for day in loaded.closes.prices.dates if first <= day <= last and str(day) not in built]
