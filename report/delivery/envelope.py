"""The headers that every mail has."""

import hashlib
from email.header import Header
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP

from riskbrief.report import clock
from riskbrief.report.config.mail import Mailbox
from riskbrief.report.document.parts import as_text

# CRLF and seven bits pass through every server. The subject is folded here, and must be left as it is.
_POLICY = SMTP.clone(cte_type="7bit", refold_source="none")


def message_id(sender: Mailbox, *identity: object) -> str:
    """The same for a mail and its repeat, so that a mail system that has both can drop one."""
    digest = hashlib.sha256("\0".join(map(str, identity)).encode()).hexdigest()
    return f"<riskbrief.{digest[:24]}@{sender.domain}>"


def new_message(sender: Mailbox, to: Mailbox, subject: str, identifier: str, text: str) -> EmailMessage:
    message = EmailMessage(_POLICY)
    for header, person in (("From", sender), ("To", to)):
        message[header] = Address(person.name, *person.address.split("@"))
    # Assigned in the usual way, text such as "=?utf-8?q?=0A?=" would be decoded, into a line break.
    subject = as_text(subject)
    charset = "us-ascii" if subject.isascii() and "=?" not in subject else "utf-8"
    message.set_raw("Subject", Header(subject, charset, header_name="Subject").encode())
    message.set_raw("Message-ID", identifier)
    message["Date"] = clock.now()
    message["Auto-Submitted"] = "auto-generated"  # so that no out-of-office reply comes back
    message.set_content(text, cte="quoted-printable")
    return message
