"""Decide whether an edition is needed, and what it inherits from those before it."""

import datetime
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from msgspec.structs import replace

from riskbrief.analysis.errors import InputError
from riskbrief.analysis.inputs import Inputs, Issued, Prices
from riskbrief.report.building.branding import read_logo, read_overrides
from riskbrief.report.config import Config
from riskbrief.report.editions.edition import Edition
from riskbrief.report.editions.request import BuildRequest
from riskbrief.report.editions.store import EditionStore
from riskbrief.report.sources.series import Loaded
from riskbrief.report.sources.window import inputs_at, usual_start
from riskbrief.report.version import code_digest


def request_for(config: Config, loaded: Loaded, as_of: datetime.date | None) -> BuildRequest:
    inputs = replace(inputs_at(loaded, as_of, config.settings), code=code_digest())
    source = inputs.source
    if source.kind == "file":
        inputs = replace(inputs, stale_days=0)
    if source.kind == "file" and not source.title and config.data.series is None and source.column != inputs.series:
        # The series has only the default name, which would claim that the file is the S&P 500.
        inputs = replace(inputs, source=replace(source, title=source.name))
    return BuildRequest(inputs, read_overrides(config.report.templates), read_logo(config.report.logo))


def _moves(prices: Prices) -> dict[tuple[datetime.date, datetime.date], float]:
    days = pairwise(zip(prices.dates, prices.closes, strict=True))
    return {(before, day): close / earlier - 1 for (before, earlier), (day, close) in days}


def _check_same_asset(inputs: Inputs, latest: Edition) -> None:
    """Another asset under the same name would be judged against this one's forecasts, and mailed to its readers."""
    if inputs.source.kind == "fred" and latest.inputs.source.kind == "fred":
        return
    ours, theirs = _moves(inputs.prices), _moves(latest.inputs.prices)
    shared = ours.keys() & theirs.keys()
    gaps, sizes = [abs(ours[day] - theirs[day]) for day in shared], [abs(ours[day]) for day in shared]
    if shared and median(gaps) > 0.1 * median(sizes):
        raise InputError(
            f"{latest.folder.parent} holds editions of other prices ({latest.inputs.source.name}); "
            "give these a name of their own with --series, or another folder with --out"
        )


def _as_issued(edition: Edition) -> Issued:
    manifest = edition.manifest
    numbers = {name: manifest.headline[name] or 0.0 for name in ("var_99", "var_975", "var_95", "es_975", "p_loss")}
    return Issued(manifest.date, manifest.target_date, **numbers, loss_threshold=manifest.settings.study.loss_threshold)


@dataclass(frozen=True)
class Plan:
    """One wanted edition, as the store stands each time it is asked."""

    store: EditionStore
    request: BuildRequest
    formats: frozenset[str]
    backfill: bool = False

    @property
    def date(self) -> datetime.date:
        return self.request.inputs.prices.dates[-1]

    def is_backfill(self) -> bool:
        """Once a later close has an edition, a forecast for this one comes too late to count as issued."""
        return self.backfill or any(name[:10] > str(self.date) for name in self.store.names()[-1:])

    def existing(self) -> Edition | None:
        """The edition that makes building unnecessary, if there is one."""
        edition = self.store.on(self.date)
        if edition is None or self.backfill:
            return edition
        manifest = edition.manifest
        unchanged = manifest.fingerprint == self.request.fingerprint() and self.formats <= set(manifest.formats)
        return edition if unchanged and (not manifest.backfilled or self.is_backfill()) else None

    def completed_request(self) -> BuildRequest:
        """The request, with the record as issued and the edition to compare with."""
        inputs, backfilled = self.request.inputs, self.is_backfill()
        if latest := self.store.latest():
            _check_same_asset(inputs, latest)
        before = self.store.last_before(self.date)
        issued = self.store.last_before(self.date, issued=True)
        # Each edition carries the record so far, so one is read however many there are.
        record = (*issued.inputs.issued, _as_issued(issued)) if issued else ()
        # A short window must not cut it for good, since the next edition may have the usual one again.
        first = min(inputs.prices.dates[0], usual_start(self.date))
        previous = before if backfilled else issued or before
        return replace(
            self.request,
            inputs=replace(
                inputs,
                backfilled=backfilled,
                stale_days=0 if backfilled else inputs.stale_days,
                issued=tuple(each for each in record if each.date >= first),
                previous=previous.as_previous() if previous else None,
            ),
        )
