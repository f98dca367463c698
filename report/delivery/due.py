"""Decide what one recipient should get of an edition."""

from dataclasses import dataclass

from report.delivery.news import Event, changes, events_since, figures_of
from report.delivery.record import Mailing, Recipient
from report.editions.edition import Edition
from report.editions.shelf import Shelf, revision_of


@dataclass(frozen=True)
class Letter:
    repeats: Mailing | None  # the same mail, which may or may not have arrived
    corrects: Mailing | None
    changes: list[tuple[str, str, str]]
    events: list[Event] | None  # None for somebody who gets every close


def letter_for(recipient: Recipient, edition: Edition, shelf: Shelf, *, alerts_only: bool) -> Letter | None:
    """A mail in doubt counts as received when a correction is judged, and as lost otherwise."""
    figures, mailings = figures_of(edition.results), recipient.mailings
    repeats = None
    if mailings and mailings[-1].figures == figures:
        if mailings[-1].confirmed:
            return None
        *mailings, repeats = mailings
    events = events_since(recipient.before, edition.results, shelf) if alerts_only else None
    if not mailings:
        return Letter(repeats, None, [], events) if events != [] or repeats else None
    return Letter(repeats, mailings[-1], changes(mailings[-1].figures, figures), events)


def has_had_a_later_revision(recipient: Recipient, edition: Edition) -> bool:
    return any(revision_of(each.edition) > revision_of(edition.name) for each in recipient.mailings)
