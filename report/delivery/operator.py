"""Tell the operator once when something goes wrong, and once more when it is over."""

import copy
import datetime
import hashlib
import logging
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from riskbrief.report import clock
from riskbrief.report.building.run import Outcome
from riskbrief.report.config import ConfigFile
from riskbrief.report.config.mail import Mailbox, MailSettings, mailboxes
from riskbrief.report.delivery import stored
from riskbrief.report.delivery.incidents import Incident, Incidents, Observation
from riskbrief.report.editions.status import doubts_of
from riskbrief.report.editions.store import store_of
from riskbrief.report.errors import EXPECTED, Exit, describe
from riskbrief.report.files import locked
from riskbrief.report.folders import tools_folder
from riskbrief.report.naming import named_series

if TYPE_CHECKING:
    from riskbrief.report.delivery.smtp import SmtpClient

log = logging.getLogger(__name__)

Routes = Mapping[str, MailSettings]  # by series


def after_build(file: ConfigFile, out: Path, as_of: datetime.date | None, outcomes: Iterable[Outcome]) -> None:
    """Tell the operator how a build went, if that is news. This never raises."""
    watched = [each for each in outcomes if each.config.mail.operator and _is_daily_work(each, file, out, as_of)]
    seen = [observation for each in watched for observation in _observations(each)]
    tell_operator(out, {each.config.data.name: each.config.mail for each in watched}, seen)


def _observations(outcome: Outcome) -> Iterator[Observation]:
    series = outcome.config.data.name
    yield Observation.of(series, "build", outcome.problem)
    if outcome.edition:
        yield Observation(series, "prices", doubts_of(outcome.edition))
        if outcome.status == Exit.STALE or not outcome.stale:
            yield Observation.of(series, "data", outcome.stale)


def _is_daily_work(outcome: Outcome, file: ConfigFile, out: Path, as_of: datetime.date | None) -> bool:
    """A demo, a past close and a mistyped `--series` are somebody's work at a terminal."""
    data = outcome.config.data
    names = store_of(out, data.name).names()
    if data.demo or (as_of and names and str(as_of) < names[-1][:10]):
        return False
    if names or outcome.status != Exit.WRONG_INPUT:
        return True
    with suppress(*EXPECTED):
        return any(each.data.name == data.name for each in named_series(file, out))
    return False


def tell_operator(out: Path, routes: Routes, seen: Sequence[Observation], smtp: "SmtpClient | None" = None) -> bool:
    """Note what was seen, and mail all that is news about these series. False if some news is still untold."""
    routes = {series: mail for series, mail in routes.items() if mail.operator}
    seen = [each for each in seen if each.series in routes]
    try:
        if not routes or not _has_news(out, routes, seen):
            return True
        with _editing_incidents(out) as known:
            for observation in seen:
                known.observe(observation, clock.now())
            told = _tell(_news(known, routes), out, smtp)
            known.incidents = [each for each in known.incidents if not _is_closed(each, routes)]
        return told
    except EXPECTED as error:
        log.error("the operator's alerts are out of order: %s", describe(error))
        return False


def _is_closed(incident: Incident, routes: Routes) -> bool:
    if not incident.ended or incident.series not in routes:
        return False
    return not any(incident.is_news_to(each.key) for each in mailboxes(routes[incident.series].operator))


def _places(out: Path) -> tuple[Path, Path]:
    """Return the incidents' file, and a spare one for while the disk of the editions is full or out of reach."""
    digest = hashlib.sha256(os.fsencode(out.resolve())).hexdigest()[:16]
    return out / stored.FOLDER / "operator.json", tools_folder() / f"operator-{digest}.json"


def _read_incidents(out: Path) -> Incidents:
    usual, spare = _places(out)
    within_reach = os.path.exists(usual)  # noqa: PTH110 - unlike Path's, it never raises
    return stored.read(usual if within_reach and not spare.exists() else spare, Incidents)


def untold(out: Path, series: str, mail: MailSettings) -> list[Incident]:
    """The incidents of a series that an operator has not yet been told of."""
    return [each for incidents in _news(_read_incidents(out), {series: mail}).values() for each in incidents]


def _has_news(out: Path, routes: Routes, seen: Sequence[Observation]) -> bool:
    return any(each.problems for each in seen) or any(each.series in routes for each in _read_incidents(out).incidents)


@contextmanager
def _editing_incidents(out: Path) -> Iterator[Incidents]:
    """Where nothing at all can be written the operator is still told: too often is better than never."""
    usual, spare = _places(out)
    with ExitStack() as locks:
        for place in (usual, spare):
            with suppress(OSError):
                locks.enter_context(locked(place.with_name(f".{place.stem}.lock")))
        known = _read_incidents(out)
        before = copy.deepcopy(known)
        yield known
        if known != before or spare.exists():
            try:
                stored.write(usual, known)
                spare.unlink(missing_ok=True)
            except OSError:
                stored.write(spare, known)


def _news(known: Incidents, routes: Routes) -> dict[tuple[Mailbox, MailSettings], list[Incident]]:
    """For each operator and server, so that an outage of many series makes one mail."""
    news = defaultdict(list)
    for incident in known.incidents:
        mail = routes.get(incident.series, MailSettings())
        for operator in mailboxes(mail.operator):
            if incident.is_news_to(operator.key):
                news[operator, mail.server_only()].append(incident)
    return news


def _tell(news: Mapping[tuple[Mailbox, MailSettings], list[Incident]], out: Path, smtp: "SmtpClient | None") -> bool:
    if not news:
        return True
    from riskbrief.report.delivery.smtp import SmtpClient

    told = True
    with SmtpClient() as own:
        for (operator, mail), incidents in news.items():
            try:
                (smtp or own).post(mail, operator.address, _message(operator, mail, incidents, out))
            except EXPECTED as error:
                log.error("the operator was not told, and the next run tries again: %s", describe(error))
                told = False
                continue
            for incident in incidents:
                incident.heard[operator.key] = incident.news
            log.info("told the operator, %s", operator.address)
    return told


def _message(operator: Mailbox, mail: MailSettings, incidents: list[Incident], out: Path) -> bytes:
    import socket

    from riskbrief.report.delivery.envelope import message_id, new_message
    from riskbrief.report.document.jinja import environment

    place = f"{out.absolute()} on {socket.gethostname()}"
    text = environment("text").get_template("mail_operator.txt.j2").render(incidents=incidents, place=place)
    subject, _, body = text.partition("\n\n")
    identifier = message_id(mail.author, operator.key, text)
    return new_message(mail.author, operator, subject, identifier, body).as_bytes()
