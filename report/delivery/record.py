"""The delivery record: for one close of one series, what each recipient got."""

import datetime
import os
import re
from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct, field

from riskbrief.report.delivery import stored
from riskbrief.report.editions.edition import Edition
from riskbrief.report.editions.store import folder_name, is_edition_name
from riskbrief.report.versioned import Versioned

MOST_COPIES = 2  # of a mail that the server never confirmed
MOST_REFUSALS = 3  # of the permanent kind: asking for ever would harm the sender's standing

Figures = dict[str, str]  # headline numbers and verdicts, as printed


class Mailing(Struct, kw_only=True):
    edition: str
    figures: Figures
    message_id: str
    at: datetime.datetime
    copies: int = 1  # how often the message was handed over
    confirmed: bool = False


class LastReport(Struct, frozen=True):
    """The last report that a recipient got. For somebody who has had none, it marks when they joined."""

    date: datetime.date
    target_date: datetime.date
    figures: Figures = {}


class Baseline(Struct, frozen=True):
    """The last close about which a recipient has had all that was due, and what they then knew."""

    date: datetime.date
    zone: str | None
    breached: bool = False
    joined: datetime.date | None = None  # they hear of exceptions after this day; by default, after `date`
    exceptions: tuple[datetime.date, ...] = ()  # those that they have been told of
    report: LastReport | None = None
    is_short: bool = False  # the side of the position that those exceptions were about


class Recipient(Struct, kw_only=True):
    before: Baseline | None = None
    after: Baseline | None = None  # once this close has been settled
    mailings: list[Mailing] = []  # the report, then any corrections
    settled: str | None = None  # hash of the results about which nothing more is due
    zone: str | None = None  # in those results; records of release 0.1 have this in place of `after`
    refusals: int = 0
    failure: str | None = None

    def is_settled(self, results_hash: str, *, daily: bool) -> bool:
        return self.settled == results_hash and (not daily or bool(self.mailings))


class Record(Versioned, kw_only=True):
    recipients: dict[str, Recipient] = field(default_factory=dict)  # by address, in lower case
    dropped: list[str] = field(default_factory=list)  # paths of the copies in drop folders


@dataclass(frozen=True)
class Records:
    """One file for each close, so that a run reads one or two however many years there are."""

    folder: Path

    def read(self, date: datetime.date) -> Record:
        return stored.read(self.folder / f"{date}.json", Record)

    def write(self, date: datetime.date, record: Record) -> None:
        stored.write(self.folder / f"{date}.json", record)

    def baselines(self, date: datetime.date) -> dict[str, Baseline | None]:
        """Where each recipient stood before a close. One whose mail failed keeps the baseline from before that."""
        names = os.listdir(self.folder) if self.folder.is_dir() else []  # noqa: PTH208 - thousands of Paths are slow
        earlier = [name[:10] for name in names if re.fullmatch(r"\d{4}-\d\d-\d\d\.json", name) and name < str(date)]
        if not earlier:
            return {}
        last = datetime.date.fromisoformat(max(earlier))
        recipients = self.read(last).recipients
        return {
            key: each.after or (Baseline(last, each.zone) if each.settled else each.before)
            for key, each in recipients.items()
        }


def recorded_name(edition: Edition) -> str:
    """The date and revision. A copy under any other name counts as the first revision."""
    date = str(edition.manifest.date)
    return edition.name if edition.name.startswith(date) and is_edition_name(edition.name) else date


def records_of(out: Path, series: str) -> Records:
    return Records(out / stored.FOLDER / folder_name(series))
