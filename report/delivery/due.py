"""Decide what one recipient should get of an edition."""

from dataclasses import dataclass

from riskbrief.analysis.same_asset import same_basis
from riskbrief.report.delivery.news import Event, changes, events_since, figures_of, withdrawals
from riskbrief.report.delivery.record import Mailing, Recipient, recorded_name
from riskbrief.report.editions.edition import Edition
from riskbrief.report.editions.store import EditionStore, revision_of


@dataclass(frozen=True)
class DueMail:
    alerts_only: bool
    events: list[Event]  # to be told above page one
    repeats: Mailing | None  # the same mail, which may or may not have arrived
    corrects: Mailing | None
    changes: list[tuple[str, str, str]]


def due_mail(recipient: Recipient, edition: Edition, store: EditionStore, *, alerts_only: bool) -> DueMail | None:
    """A mail in doubt counts as received when a correction is judged, and as lost otherwise."""
    figures, mailings = figures_of(edition.results), recipient.mailings
    repeats = None
    if mailings and mailings[-1].figures == figures:
        if mailings[-1].confirmed:
            return None
        *mailings, repeats = mailings
    elif mailings and mailings[-1].confirmed and not _has_really_changed(edition, mailings[-1], store):
        return None
    events = events_since(recipient.before, edition.results, store)
    if not alerts_only:  # page one tells of its own day
        events = [event for event in events if event.date < edition.manifest.date]
    events += withdrawals(recipient.after or recipient.before, edition.results)
    if mailings:
        return DueMail(alerts_only, events, repeats, mailings[-1], changes(mailings[-1].figures, figures))
    return DueMail(alerts_only, events, repeats, None, []) if events or repeats or not alerts_only else None


def _has_really_changed(edition: Edition, mailed: Mailing, store: EditionStore) -> bool:
    """Other code or a late implied value may move the figures, but only other closes or settings correct a mail."""
    return mailed.edition not in store.names() or not same_basis(
        Edition(store.folder / mailed.edition).inputs, edition.inputs
    )


def has_had_a_later_revision(recipient: Recipient, edition: Edition) -> bool:
    return any(revision_of(each.edition) > revision_of(recorded_name(edition)) for each in recipient.mailings)
