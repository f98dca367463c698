"""The user's own scenarios and limits. Editions store them, so the rules of `settings` hold here too."""

import datetime
import math
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

Name = Annotated[str, Meta(min_length=1, max_length=80, pattern=r"\S")]
Sum = Annotated[float, Meta(gt=0, le=1e15)]
WarningLevel = Annotated[float, Meta(gt=0, le=1)]

USUAL_WARNING = 0.8
REPORT_LIMIT = "One-day 99% VaR"  # the name of `report.limit` among the limits
WORST_SCENARIO = "worst"
EXPOSURES = ("gross", "net")


class Scenario(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Two dates, or some shocks, or a loss for a reverse test."""

    name: Name
    start: datetime.date | None = field(default=None, name="from")
    end: datetime.date | None = field(default=None, name="to")
    shocks: dict[str, float] = {}  # simple returns, by instrument
    groups: dict[str, float] = {}  # simple returns, by group
    currencies: dict[str, float] = {}  # simple returns against the reporting currency, by ISO code
    yields: dict[str, float] = {}  # percentage points, by instrument or group
    others: Literal["still", "follow"] = "still"
    loss: Sum | None = None

    def check(self) -> None:
        returns = [*self.shocks.items(), *self.groups.items(), *self.currencies.items()]
        has_dates, has_shocks = bool(self.start or self.end), bool(returns or self.yields)
        if has_dates + has_shocks + bool(self.loss) != 1:
            raise ValueError("give one of: from and to; shocks, groups, currencies or yields; a loss")
        if has_dates and not (self.start and self.end and self.start < self.end):
            raise ValueError("give both from and to, with from the earlier")
        if self.others == "follow" and not has_shocks:
            raise ValueError("others applies to shocks only")
        for name, size in returns:
            if not -1 <= size <= 4:
                raise ValueError(f"the shock to {name} must be a fraction from -1 to 4, such as -0.2 for a fall of 20%")
        for name, size in self.yields.items():
            if not abs(size) <= 20:
                raise ValueError(f"the shock to {name} must be at most 20 percentage points; 100 basis points are 1")


class Limit(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A ceiling on a measure or a stress loss, of everything held or of one group."""

    name: Name
    measure: str = ""  # a name in `measures.ONE_DAY` or in EXPOSURES
    days: int = 1  # the horizon of a VaR or an ES
    stress: str = ""  # a scenario's name, or WORST_SCENARIO
    group: str = ""
    money: Sum | None = None
    share_of_nav: Annotated[float, Meta(gt=0, le=100)] | None = None
    multiple: Annotated[float, Meta(gt=0, le=100)] | None = None  # of the same figure for the reference book
    reference: dict[str, float] = {}  # shares of net asset value, by instrument
    warning: WarningLevel = USUAL_WARNING

    @property
    def form(self) -> str:
        return "money" if self.money else "share_of_nav" if self.share_of_nav else "multiple"

    @property
    def level(self) -> float:
        return self.money or self.share_of_nav or self.multiple or math.nan

    @property
    def subject(self) -> str:
        """What is limited, and how. A limit that keeps its name and changes this starts a new record."""
        return " / ".join(filter(None, (self.measure, f"{self.days}d", self.stress, self.group, self.form)))

    def check(self) -> None:
        if bool(self.measure) == bool(self.stress):
            raise ValueError('give either a measure, such as "var_99", or a stress, such as "worst"')
        if self.days != 1 and (self.stress or self.measure in EXPOSURES):
            raise ValueError("days applies to a VaR or an ES only")
        if sum(each is not None for each in (self.money, self.share_of_nav, self.multiple)) != 1:
            raise ValueError("give one of money, share_of_nav and multiple")
        if bool(self.multiple) != any(self.reference.values()):
            raise ValueError("multiple and reference go together, as in multiple = 2 and reference = { SPY = 1 }")
        if (self.share_of_nav or 0) > 1 and self.measure not in EXPOSURES:
            raise ValueError("share_of_nav is a fraction, such as 0.2 for 20%")
        if not all(abs(weight) <= 5 for weight in self.reference.values()):
            raise ValueError("the weights of reference are fractions of net asset value, such as 0.6")


def is_breach(use: float | None) -> bool:
    """Exactly at the limit is within it."""
    return use is not None and use > 1


class LimitDay(Struct, frozen=True, kw_only=True, gc=False):
    """One limit at one close. Each edition takes these over from the one before."""

    date: datetime.date
    limit: str
    amount: float | None  # money; None if it could not be measured
    allowed: float | None
    use: float | None
    # A corrected day was reported, but on prices or holdings whose correction changes whether it was a breach.
    basis: Literal["reported", "recomputed", "corrected", "backfilled"]
    subject: str
    level: float  # the limit then in force, as it was set
    size: float  # the position of a single series, or the net asset value of a book
    day_pnl: float = 0.0  # of those positions on that day; a change in it shows that the data was corrected
