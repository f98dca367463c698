"""What is wrong with the daily job, and which operators have heard of it."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from msgspec import Struct, field

from riskbrief.report.secrets import without_secrets
from riskbrief.report.versioned import Versioned

Step = Literal["settings", "build", "data", "prices", "send"]
WHOLE_STEP = ""


@dataclass(frozen=True)
class Observation:
    """How one step went for one series."""

    series: str
    step: Step
    problems: Mapping[str, str]  # by what they are about: an address, the drop folder, a date, or WHOLE_STEP

    @classmethod
    def of(cls, series: str, step: Step, problem: str | None) -> "Observation":
        return cls(series, step, {WHOLE_STEP: problem} if problem else {})

    def clears(self, incident: "Incident") -> bool:
        """A step that failed as a whole shows nothing about its parts."""
        ours = (incident.series, incident.step) == (self.series, self.step)
        return ours and not {incident.about, WHOLE_STEP} & self.problems.keys()


class Incident(Struct, kw_only=True):
    series: str
    step: Step
    about: str
    problem: str
    began: datetime.datetime
    ended: datetime.datetime | None = None
    heard: dict[str, Literal["began", "ended"]] = {}  # the last news that each operator got

    @property
    def news(self) -> Literal["began", "ended"]:
        return "ended" if self.ended else "began"

    def is_news_to(self, operator: str) -> bool:
        return self.heard.get(operator) != self.news


class Incidents(Versioned, kw_only=True):
    incidents: list[Incident] = field(default_factory=list)

    def observe(self, seen: Observation, now: datetime.datetime) -> None:
        known = {each.about: each for each in self.incidents if (each.series, each.step) == (seen.series, seen.step)}
        for incident in known.values():
            if seen.clears(incident):
                incident.ended = incident.ended or now
        for about, problem in seen.problems.items():
            if about not in known:
                known[about] = Incident(series=seen.series, step=seen.step, about=about, problem="", began=now)
                self.incidents.append(known[about])
            known[about].problem, known[about].ended = without_secrets(problem), None
