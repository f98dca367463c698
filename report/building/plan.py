"""Decide whether an edition is needed, and what it inherits from those before it."""

import datetime
from dataclasses import dataclass

import msgspec
from msgspec.structs import replace

from riskbrief.analysis.book.earlier import as_valued, earlier_of, held_before
from riskbrief.analysis.holdings import Earlier, with_earlier
from riskbrief.analysis.inputs import Inputs, Issued
from riskbrief.analysis.same_asset import first_correction, same_basis
from riskbrief.report import clock
from riskbrief.report.building.limit_record import limit_days_until
from riskbrief.report.editions.edition import Edition
from riskbrief.report.editions.index import forget_month
from riskbrief.report.editions.request import BuildRequest, Files
from riskbrief.report.editions.store import EditionStore
from riskbrief.report.sources.book.load import LoadedBook
from riskbrief.report.sources.book.window import with_later_prices
from riskbrief.report.sources.calendars import calendar_of
from riskbrief.report.sources.window import usual_start


def _as_issued(edition: Edition) -> Issued:
    manifest = edition.manifest
    about = {"date": manifest.date, "target_date": manifest.target_date}
    basis = {"loss_threshold": manifest.settings.study.loss_threshold, "is_short": manifest.settings.report.is_short}
    return msgspec.convert(manifest.headline | about | basis, Issued)


def _first_correction(edition: Edition, inputs: Inputs) -> datetime.date | None:
    if inputs.book and edition.inputs.book:
        from riskbrief.analysis.book.revisions import first_corrected_doubt  # loads numpy

        return first_corrected_doubt(edition.inputs.book, edition.results, inputs.book)
    return first_correction(edition.inputs.prices, inputs.prices)


def _record_after(edition: Edition, inputs: Inputs) -> tuple[Issued, ...]:
    """Every forecast issued up to that edition. Each edition carries the record so far, so only one is read."""
    # A short window must not cut the record for good, since the next edition may have the usual one again.
    first = min(inputs.prices.dates[0], usual_start(inputs.prices.dates[-1]))
    corrected = _first_correction(edition, inputs) or datetime.date.max
    record = (each for each in (*edition.inputs.issued, _as_issued(edition)) if each.date >= first)
    return tuple(replace(each, data_corrected=True) if each.date >= corrected else each for each in record)


@dataclass(frozen=True)
class Plan:
    """Decides about one edition. Each method reads the store afresh."""

    store: EditionStore
    request: BuildRequest
    formats: frozenset[str]
    backfill: bool = False
    as_of: datetime.date | None = None
    loaded: LoadedBook | None = None  # for a book: where the prices of what it has sold are found

    @property
    def date(self) -> datetime.date:
        return self.request.inputs.prices.dates[-1]

    def is_backfill(self) -> bool:
        """Once a later close has an edition, a forecast for this one comes too late to count as issued."""
        return self.backfill or any(name[:10] > str(self.date) for name in self.store.names()[-1:])

    def existing(self) -> Edition | None:
        """Return the edition that makes building unnecessary, if there is one."""
        edition = self.store.on(self.date)
        if edition is None or self.backfill:
            return edition
        manifest = edition.manifest
        unchanged = manifest.fingerprint == self.request.fingerprint() and self.formats <= set(manifest.formats)
        is_current = not (self.is_backfill() or self.request.inputs.stale_days)
        return None if not unchanged or (is_current and (manifest.backfilled or manifest.stale_days)) else edition

    def _issued_earlier(self) -> Issued | None:
        """The forecast already issued for this close, unless new closes or settings replace it before its day."""
        inputs, earlier = self.request.inputs, self.store.on(self.date, issued=True)
        if earlier is None:
            return None
        opening = calendar_of(inputs.prices.dates, chosen=inputs.calendar).opens_at(earlier.manifest.target_date)
        has_begun = self.as_of >= earlier.manifest.target_date if self.as_of else clock.now() >= opening
        return _as_issued(earlier) if has_begun or same_basis(earlier.inputs, inputs) else None

    def _earlier(self, previous: Edition | None, issued: Edition | None) -> Earlier | None:
        """What a book held in earlier editions. A backfilled one may show later holdings, so it does not count."""
        book = self.request.inputs.book
        if not (book and previous and previous.inputs.book and self.loaded):
            return None
        issued = previous if issued == previous else issued  # so that its files are read once
        stored = [with_earlier(x.inputs.book, x.inputs.earlier) for x in (issued, previous) if x and x.inputs.book]
        held = held_before(book, stored[0], issued.results) if issued else ()
        earlier = earlier_of(book, as_valued(previous.inputs.book, previous.results), held, *stored)
        return with_later_prices(self.loaded, book, earlier)

    def completed_request(self) -> BuildRequest:
        """Return the request, with the record as issued and the edition to compare with."""
        inputs, backfilled = self.request.inputs, self.is_backfill()
        before = self.store.last_before(self.date)
        issued = self.store.last_before(self.date, issued=True)
        previous = before if backfilled else issued or before
        return replace(
            self.request,
            inputs=replace(
                inputs,
                backfilled=backfilled,
                stale_days=0 if backfilled else inputs.stale_days,
                issued=_record_after(issued, inputs) if issued else (),
                issued_earlier=None if backfilled else self._issued_earlier(),
                limit_days=limit_days_until(before, self.store) if before else (),
                earlier=self._earlier(previous, issued),
                previous=previous.as_previous() if previous else None,
            ),
        )

    def publish(self, request: BuildRequest, files: Files) -> Edition | None:
        """Publish the files that were built from `request`, unless another run has made that request out of date."""
        with self.store.lock():
            if self.existing() or self.completed_request() != request:
                return None
            forget_month(self.store, str(self.date))
            return self.store.publish(self.date, files)
