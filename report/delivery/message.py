"""The mail of a report: page one as text and as HTML, with its chart inline and the PDF attached."""

from email.message import MIMEPart
from typing import Any, cast

from riskbrief.report import clock
from riskbrief.report.config.mail import Mailbox
from riskbrief.report.delivery.drop import dated_name, read_document
from riskbrief.report.delivery.due import DueMail
from riskbrief.report.delivery.envelope import new_message
from riskbrief.report.delivery.news import figures_of
from riskbrief.report.delivery.page import page_one
from riskbrief.report.document.compose import masthead_of
from riskbrief.report.document.jinja import environment
from riskbrief.report.document.model import Facts, Notice
from riskbrief.report.document.parts import as_text
from riskbrief.report.editions.edition import BRIEF, Edition


class Composer:
    """Does once what the mails of one edition share."""

    def __init__(self, edition: Edition) -> None:
        self.edition = edition
        self.page = page_one(edition)
        plain = environment("text")
        self.words: Any = plain.get_template("mail_words.j2").module
        self.text = plain.get_template("mail.txt.j2")
        self.html = environment("html").get_template("mail.html.j2", globals={"zip": zip})

    def message(self, sender: Mailbox, to: Mailbox, due: DueMail, identifier: str) -> bytes:
        results, masthead = self.edition.results, masthead_of(self.edition.results)
        figures = figures_of(results)
        late = not masthead.stamp and clock.today() > results.target_date
        preface = [*filter(None, map(as_text, self.words.preface(results, figures, due, late).split("\n\n")))]
        subject = self.words.subject(results, figures, due, masthead.stamp)
        cids = {name: f"{index}.{identifier.strip('<>')}" for index, name in enumerate(self.page.pictures)}
        # An edition that was built before its list asked for the brief is sent in full.
        document = BRIEF if due.report == "brief" and BRIEF in self.edition.manifest.files else "report.pdf"
        attachment = dated_name(self.edition, document)
        # Release 0.1 stored no page one, so its editions are mailed with their main figures.
        parts = self.page.parts or [Facts([(self.words.label(name), text) for name, text in figures.items()])]
        content = {
            "masthead": masthead,
            "parts": [Notice(preface), *parts] if preface else parts,
            "closing": as_text(self.words.closing(attachment, document == BRIEF)),
            "images": {name: f"cid:{cid}" for name, cid in cids.items()},
        }

        message = new_message(sender, to, subject, identifier, self.text.render(content))
        if due.corrects:
            for header in ("In-Reply-To", "References"):
                message.set_raw(header, due.corrects.message_id)
        message.add_alternative(self.html.render(content), subtype="html", cte="quoted-printable")
        body = cast(MIMEPart, message.get_body(("html",)))
        for name, (kind, picture) in self.page.pictures.items():
            body.add_related(picture, "image", kind, disposition="inline", filename=f"{name}.{kind}")
            body.set_param("type", "text/html")
            *_, added = body.iter_parts()
            added.set_raw("Content-ID", f"<{cids[name]}>")  # folding would encode a long one, and break the link
        message.add_attachment(read_document(self.edition, document), "application", "pdf", filename=attachment)
        return message.as_bytes()
