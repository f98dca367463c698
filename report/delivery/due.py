"""Decide what one recipient should get of an edition, and what they know afterwards."""

import datetime
from dataclasses import dataclass

from msgspec.structs import replace

from riskbrief.analysis.results import Results
from riskbrief.analysis.same_asset import same_basis
from riskbrief.report.config.mail import ReportLength, Subscription
from riskbrief.report.delivery.news import Event, baseline_after, changes, events_since, figures_of, withdrawals
from riskbrief.report.delivery.periods import Review, review_due
from riskbrief.report.delivery.record import Baseline, LastReport, Mailing, Recipient, recorded_name
from riskbrief.report.editions.edition import Edition
from riskbrief.report.editions.store import EditionStore, revision_of


@dataclass(frozen=True)
class DueMail:
    alerts_only: bool  # no report is due, so the mail goes out for its events alone
    report: ReportLength
    review: Review | None  # for a weekly or monthly report
    events: list[Event]  # to be told above page one
    repeats: Mailing | None  # the same mail, which may or may not have arrived
    corrects: Mailing | None
    changes: list[tuple[str, str, str]]


def due_mail(recipient: Recipient, wanted: Subscription, edition: Edition, store: EditionStore) -> DueMail | None:
    """A mail in doubt counts as received when a correction is judged, and as lost otherwise."""
    results, mailings, repeats = edition.results, recipient.mailings, None
    figures, review = figures_of(results), _review(recipient, wanted, results)
    if mailings and mailings[-1].figures == figures:
        if mailings[-1].confirmed:
            return None
        *mailings, repeats = mailings
    elif mailings and mailings[-1].confirmed and not _has_really_changed(edition, mailings[-1], store):
        return None
    alerts_only = wanted.every != "day" and not review
    events = events_since(recipient.before, results)
    if not alerts_only:  # page one tells of its own day
        events = [event for event in events if event.date < results.date]
    withdrawn = withdrawals(recipient.after or recipient.before, results)
    if alerts_only and not (mailings or repeats or withdrawn or (events and wanted.alerts)):
        return None
    corrects = mailings[-1] if mailings else None
    changed = changes(corrects.figures, figures) if corrects else []
    return DueMail(alerts_only, wanted.report, review, events + withdrawn, repeats, corrects, changed)


def baseline_once_settled(recipient: Recipient, wanted: Subscription, results: Results) -> Baseline:
    """What the recipient knows once they have had all that is due. Between their reports they may learn nothing."""
    got_report = wanted.every == "day" or _review(recipient, wanted, results)
    report = (
        LastReport(results.date, results.target_date, figures_of(results)) if got_report else _last(recipient, results)
    )
    if wanted.alerts or recipient.mailings:
        return replace(baseline_after(results, recipient.before), report=report)
    return replace(recipient.before or Baseline(report.date, None), report=report)


def _last(recipient: Recipient, results: Results) -> LastReport:
    before = recipient.before
    joined = before.date if before else results.date - datetime.timedelta(1)
    return (before and before.report) or LastReport(joined, results.date)


def _review(recipient: Recipient, wanted: Subscription, results: Results) -> Review | None:
    if wanted.every is None or wanted.every == "day":
        return None
    return review_due(_last(recipient, results), results, wanted.every)


def _has_really_changed(edition: Edition, mailed: Mailing, store: EditionStore) -> bool:
    """Other code or a late implied value may move the figures, but only other closes or settings correct a mail."""
    earlier = Edition(store.folder / mailed.edition)
    return mailed.edition not in store.names() or not same_basis(earlier.inputs, edition.inputs)


def has_had_a_later_revision(recipient: Recipient, edition: Edition) -> bool:
    return any(revision_of(each.edition) > revision_of(recorded_name(edition)) for each in recipient.mailings)
