"""Gather all that is wrong with a book, so that the user can mend it in one go."""

from dataclasses import dataclass, field

from riskbrief.analysis.errors import InputError


@dataclass
class Problems:
    by_cause: dict[str, dict[str, None]] = field(default_factory=dict)

    def add(self, cause: str, subject: str) -> None:
        """`cause` says what is wrong and how to mend it, and `subject` names the row or the instrument."""
        self.by_cause.setdefault(cause, {})[subject] = None

    def stop_if_any(self, name: str) -> None:
        if self.by_cause:
            lines = [f"{cause}: {', '.join(subjects)}" for cause, subjects in self.by_cause.items()]
            numbered = [f"({number}) {line}." for number, line in enumerate(lines, 1)]
            raise InputError(" ".join([f"{name} cannot be used as it stands.", *numbered]))
