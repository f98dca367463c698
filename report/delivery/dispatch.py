"""Deliver one edition to all who are due it, and keep the record true at every step."""

import logging
import shlex
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from riskbrief.report import clock
from riskbrief.report.config.mail import Mailbox, MailSettings, Subscription
from riskbrief.report.delivery.drop import copies_wanted, dated_name, drop_copy, read_document
from riskbrief.report.delivery.due import DueMail, baseline_once_settled, due_mail, has_had_a_later_revision
from riskbrief.report.delivery.news import figures_of, first_baseline
from riskbrief.report.delivery.record import (
    MOST_COPIES,
    MOST_REFUSALS,
    Mailing,
    Recipient,
    Record,
    Records,
    recorded_name,
    records_of,
)
from riskbrief.report.editions.edition import RESULTS, Edition
from riskbrief.report.editions.store import EditionStore, folder_name, store_of
from riskbrief.report.errors import EXPECTED, RunError, describe
from riskbrief.report.files import locked

if TYPE_CHECKING:
    from riskbrief.report.delivery.message import Composer
    from riskbrief.report.delivery.smtp import SmtpClient

log = logging.getLogger(__name__)

OUTBOX = "_outbox"


def outstanding(edition: Edition, mail: MailSettings, out: Path) -> list[str]:
    """The addresses and drop paths that the edition has yet to reach. It takes no lock, and reads one record."""
    record = records_of(out, edition.manifest.series).read(edition.manifest.date)
    return [*(person.address for person in _unsettled(edition, mail, record)), *_undropped(edition, mail, record)]


def _unsettled(edition: Edition, mail: MailSettings, record: Record) -> dict[Mailbox, Subscription]:
    """Each recipient who may be due something."""

    def is_due(recipient: Recipient, wanted: Subscription) -> bool:
        settled = recipient.is_settled(edition.manifest.files[RESULTS], daily=wanted.every == "day")
        return not settled and not has_had_a_later_revision(recipient, edition)

    everyone = mail.recipients.items()
    return {who: wanted for who, wanted in everyone if is_due(record.recipients.get(who.key, Recipient()), wanted)}


def _undropped(edition: Edition, mail: MailSettings, record: Record) -> dict[str, str]:
    return {path: name for path, name in copies_wanted(edition, mail.drop).items() if path not in record.dropped}


@dataclass
class Dispatch:
    edition: Edition
    mail: MailSettings
    out: Path
    smtp: Callable[[], "SmtpClient"]
    named: bool = False  # asked for by name, so those who were given up on are tried again
    dry_run: bool = False
    problems: dict[str, str] = field(default_factory=dict)  # by address or drop folder
    delivered: int = 0

    def run(self) -> None:
        """A failure of one destination joins `problems`; one that would hit them all is raised."""
        if damage := self.edition.damage():
            raise RunError(f"{self.edition.folder} is not sent, as {damage[0]}; restore it, or move it away and build")
        with nullcontext() if self.dry_run else locked(self._records.folder / ".lock"):
            self._record = self._records.read(self.edition.manifest.date)
            self._drop()
            unsettled = _unsettled(self.edition, self.mail, self._record)
            self._enrol([person.key for person in unsettled])
            due_mails = {person: self._due(person, wanted) for person, wanted in unsettled.items()}
            self._save()
            for person, due in due_mails.items():
                if due:
                    self._deliver(person, due)

    @cached_property
    def _records(self) -> Records:
        return records_of(self.out, self.edition.manifest.series)

    @cached_property
    def _subscriptions(self) -> dict[Mailbox, Subscription]:
        return self.mail.recipients

    @cached_property
    def _store(self) -> EditionStore:
        return store_of(self.out, self.edition.manifest.series)

    @cached_property
    def _composer(self) -> "Composer":
        from riskbrief.report.delivery.message import Composer  # slow to import

        return Composer(self.edition)

    def _save(self) -> None:
        if not self.dry_run:
            self._records.write(self.edition.manifest.date, self._record)

    def _drop(self) -> None:
        for path, document in _undropped(self.edition, self.mail, self._record).items():
            content = read_document(self.edition, document)
            if self.dry_run:
                log.info("would copy the report to %s", path)
                continue
            try:
                drop_copy(Path(path), content)
            except EXPECTED as error:
                self.problems["drop folder"] = describe(error)
                return
            self._record.dropped.append(path)
            self._save()
            self._announce(f"copied to {path}")

    def _enrol(self, keys: list[str]) -> None:
        date, new = self.edition.manifest.date, [key for key in keys if key not in self._record.recipients]
        known = self._records.baselines(date) if new else {}
        first = first_baseline(self._store, date) if set(new) - known.keys() else None
        self._record.recipients |= {key: Recipient(before=known.get(key, first)) for key in new}

    def _due(self, person: Mailbox, wanted: Subscription) -> DueMail | None:
        """What is to be mailed now. Somebody who is due nothing is settled."""
        recipient = self._record.recipients[person.key]
        due = due_mail(recipient, wanted, self.edition, self._store)
        if due is None:
            self._settle(person)
            return None
        recipient.settled = None
        given_up = recipient.refusals >= MOST_REFUSALS or (due.repeats and due.repeats.copies >= MOST_COPIES)
        if given_up and not self.named:
            failure = recipient.failure or f"the server did not confirm the mail to {person.address}"
            self.problems[person.key] = f"{failure}. This close is tried again only by: {command_to_send(self.edition)}"
            return None
        return due

    def _settle(self, person: Mailbox) -> None:
        recipient = self._record.recipients[person.key]
        recipient.settled = self.edition.manifest.files[RESULTS]
        recipient.after = baseline_once_settled(recipient, self._subscriptions[person], self.edition.results)
        recipient.refusals, recipient.failure = 0, None

    def _deliver(self, person: Mailbox, due: DueMail) -> None:
        from riskbrief.report.delivery.envelope import message_id

        manifest, figures = self.edition.manifest, figures_of(self.edition.results)
        corrected = due.corrects and due.corrects.message_id
        mailing = Mailing(
            edition=recorded_name(self.edition),
            figures=figures,
            message_id=message_id(self.mail.author, manifest.series, manifest.date, person.key, figures, corrected),
            at=clock.now(),
            copies=due.repeats.copies + 1 if due.repeats else 1,
        )
        message = self._composer.message(self.mail.author, person, due, mailing.message_id)
        if self.dry_run:
            self._write_eml(person, message)
        elif self._post(person, message, mailing, repeat=due.repeats is not None):
            self._announce(f"{'correction ' if due.corrects else ''}mailed to {person.address}")

    def _post(self, person: Mailbox, message: bytes, mailing: Mailing, *, repeat: bool) -> bool:
        from riskbrief.report.delivery.smtp import UndeliveredError

        recipient = self._record.recipients[person.key]
        earlier = recipient.mailings

        def note_attempt() -> None:
            # Before the message leaves: a kill then leaves a trace, and a full disk cannot cause a mail every hour.
            recipient.mailings = [*(earlier[:-1] if repeat else earlier), mailing]
            self._save()

        try:
            self.smtp().post(self.mail, person.address, message, note_attempt)
        except UndeliveredError as error:
            recipient.mailings = recipient.mailings if error.in_doubt else earlier
            recipient.refusals += error.permanent
            recipient.failure = self.problems[person.key] = str(error)
        else:
            mailing.confirmed = True
            self._settle(person)
        self._save()
        return mailing.confirmed

    def _write_eml(self, person: Mailbox, message: bytes) -> None:
        address = "_at_".join(map(folder_name, person.key.split("@")))
        path = self.out / OUTBOX / f"{dated_name(self.edition, '')}_{address}.eml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(message)
        self.delivered += 1
        print(path, flush=True)

    def _announce(self, done: str) -> None:
        self.delivered += 1
        print(f"{self.edition.manifest.series} {self.edition.name}: {done}", flush=True)


def command_to_send(edition: Edition) -> str:
    return shlex.join(["riskbrief", "send", recorded_name(edition), "--series", edition.manifest.series])
