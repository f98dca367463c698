"""What is wrong with the delivery of a series, for `riskbrief status`. Nothing here sends or records anything."""

from pathlib import Path

from riskbrief.report.config.mail import MailSettings, mailboxes
from riskbrief.report.delivery.dispatch import outstanding
from riskbrief.report.delivery.operator import untold
from riskbrief.report.editions.edition import Edition
from riskbrief.report.editions.status import marks
from riskbrief.report.errors import EXPECTED, describe
from riskbrief.report.formats import listing

MOST_NAMED = 3


def mail_problems(latest: Edition, mail: MailSettings, out: Path, *, is_stale: bool, ask_server: bool) -> list[str]:
    """A stale edition is owed to nobody. With `ask_server`, the server is asked if it would mail each operator."""
    problems = []
    try:
        if not (is_stale or marks(latest.manifest)) and (owed := outstanding(latest, mail, out)):
            others = [f"{len(owed) - MOST_NAMED} more"] if owed[MOST_NAMED:] else []
            problems.append(f"the report is owed to {listing(owed[:MOST_NAMED] + others)}")
        if incidents := untold(out, latest.manifest.series, mail):
            problems.append(f"the operator has not been told of trouble since {incidents[0].began:%Y-%m-%d %H:%M} UTC")
    except EXPECTED as error:
        problems.append(describe(error))
    return problems + (_unreachable(mail) if ask_server and mail.operator else [])


def _unreachable(mail: MailSettings) -> list[str]:
    from riskbrief.report.delivery.smtp import SmtpClient

    try:
        with SmtpClient() as smtp:
            for operator in mailboxes(mail.operator):
                smtp.offer(mail, operator.address)
    except EXPECTED as error:
        return [f"the operator cannot be reached: {describe(error)}"]
    return []
