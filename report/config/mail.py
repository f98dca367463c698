"""The `[mail]` table of the settings file."""

import re
from typing import Annotated, Literal, NamedTuple, Self, get_args

from msgspec import Meta, field, structs

from riskbrief.report.secrets import CLIENT_SECRET, PASSWORD
from riskbrief.report.sources.request import Location, Section

USUAL_PORTS = {"starttls": 587, "tls": 465, "none": 25}

_ATOM = r"[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+"
_ADDRESS = rf"{_ATOM}(?:\.{_ATOM})*@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*"
_MAILBOX = re.compile(rf"(?P<name>[^<>@]*)<(?P<named>{_ADDRESS})>|(?P<bare>{_ADDRESS})")

Address = Annotated[str, Meta(max_length=254)]
Addresses = Annotated[tuple[Address, ...], Meta(max_length=500)]


class Mailbox(NamedTuple):
    name: str
    address: str

    @property
    def key(self) -> str:
        """Addresses that differ only in case are one person's."""
        return self.address.lower()

    @property
    def domain(self) -> str:
        return self.address.partition("@")[2]


def mailbox(text: str) -> Mailbox:
    # Mail programs would decode what follows "=?", which could hide a line break.
    found = _MAILBOX.fullmatch(text.strip(" ")) if text.isprintable() and "=?" not in text else None
    if not found:
        raise ValueError(f"{text!r} is not one address of the form risk@example.com or Risk desk <risk@example.com>")
    return Mailbox((found["name"] or "").strip(' "'), found["named"] or found["bare"])


def mailboxes(texts: tuple[str, ...]) -> list[Mailbox]:
    """Each person once, as first written."""
    found: dict[str, Mailbox] = {}
    for each in map(mailbox, texts):
        found.setdefault(each.key, each)
    return list(found.values())


Every = Literal["day", "week", "month"]
ReportLength = Literal["full", "brief"]


class MailingList(Section, frozen=True, kw_only=True):
    to: Addresses
    every: Every = "day"
    report: ReportLength = "full"


class Subscription(NamedTuple):
    """What one person gets, from all the lists that they are on."""

    every: Every | None  # None for somebody who hears only of alerts
    report: ReportLength
    alerts: bool  # whether they hear of an alert on its day


class MailSettings(Section, frozen=True, kw_only=True):
    sender: Annotated[
        Address | None, Meta(description="The sender's address", examples=["Risk desk <risk@example.com>"])
    ] = field(default=None, name="from")
    to: Annotated[Addresses, Meta(description="Who gets every close", examples=[["cro@example.com"]])] = ()
    alerts_only: Annotated[
        Addresses,
        Meta(
            description="Who hears only of an exception, a zone change or a limit breach",
            examples=[["board@example.com"]],
        ),
    ] = ()
    lists: Annotated[
        tuple[MailingList, ...],
        Meta(
            max_length=50,
            description="Further lists: each gets the full report or the brief, every day, week or month",
            examples=[[{"to": ["board@example.com"], "every": "month", "report": "brief"}]],
        ),
    ] = ()
    operator: Annotated[
        Addresses,
        Meta(description="Who is told when the job fails or the data is stale", examples=[["oncall@example.com"]]),
    ] = ()
    host: Annotated[
        Annotated[str, Meta(pattern=r"^[\w.:-]{1,253}\Z")] | None,
        Meta(description="The SMTP server", examples=["smtp.example.com"]),
    ] = None
    port: Annotated[
        Annotated[int, Meta(ge=1, le=65535)] | None,
        Meta(description="Its port; by default 587 for starttls, 465 for tls and 25 for none", examples=[587]),
    ] = None
    security: Annotated[
        Literal["starttls", "tls", "none"], Meta(description="Encryption; without it there is no login")
    ] = "starttls"
    user: Annotated[
        Address | None,
        Meta(description=f"Login name for {PASSWORD}; the sender's address by default", examples=["risk"]),
    ] = None
    token_url: Annotated[
        str | None,
        Meta(
            description=f"Log in with OAuth instead: where {CLIENT_SECRET} is exchanged for a token",
            examples=["https://login.microsoftonline.com/YOUR-TENANT-ID/oauth2/v2.0/token"],
        ),
    ] = None
    client_id: Annotated[
        str | None, Meta(description="The application's id, for OAuth", examples=["YOUR-APPLICATION-ID"])
    ] = None
    scope: Annotated[str, Meta(description="The token's scope, for OAuth")] = "https://outlook.office365.com/.default"
    ca_file: Annotated[
        Location | None,
        Meta(description="PEM certificates to trust instead of the system's", examples=["company-ca.pem"]),
    ] = None
    timeout: Annotated[float, Meta(gt=0, le=600, description="Seconds to wait for each reply of the server")] = 60.0
    drop: Annotated[
        Location | None,
        Meta(description="An existing folder that gets a dated copy of each report", examples=["/mnt/shared/risk"]),
    ] = None

    def __post_init__(self) -> None:
        everyone = [*self.recipients, *mailboxes(self.operator)]
        if self.sender is not None:
            mailbox(self.sender)
        elif everyone:
            raise ValueError("from is missing: a mail needs a sender's address")
        if self.user is not None and self.security == "none":
            raise ValueError('a password is never sent over a plain connection: remove user, or security = "none"')
        if bool(self.token_url) != bool(self.client_id):
            raise ValueError("a login with OAuth needs both token_url and client_id")
        if self.token_url and not re.fullmatch(r"https://[^\s@]+", self.token_url):
            raise ValueError("token_url must start with https:// and hold no space, name or password")
        if self.token_url and self.security == "none":
            raise ValueError('a token is never sent over a plain connection: remove token_url, or security = "none"')

    @property
    def author(self) -> Mailbox:
        return mailbox(self.sender or "")

    @property
    def recipients(self) -> dict[Mailbox, Subscription]:
        """Somebody on several lists gets what the most frequent of them gets, and any alerts in between."""
        lists = sorted([MailingList(to=self.to), *self.lists], key=lambda each: get_args(Every).index(each.every))
        alerted = {each.key for each in mailboxes(self.alerts_only)}
        found: dict[str, tuple[Mailbox, Subscription]] = {}
        for each in lists:
            for person in mailboxes(each.to):
                subscription = Subscription(each.every, each.report, each.every == "day" or person.key in alerted)
                found.setdefault(person.key, (person, subscription))
        for person in mailboxes(self.alerts_only):
            found.setdefault(person.key, (person, Subscription(None, "full", alerts=True)))
        return dict(found.values())

    @property
    def wants_brief(self) -> bool:
        return any(each.report == "brief" for each in self.lists)

    @property
    def delivers(self) -> bool:
        return bool(self.recipients or self.drop)

    def server_only(self) -> Self:
        """The same sender and server, without the destinations."""
        return structs.replace(self, to=(), alerts_only=(), lists=(), operator=(), drop=None)
