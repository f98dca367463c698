"""Conclusions that flipped, the gravest first."""

from collections.abc import Mapping

from msgspec import Struct

# Any other finding follows these, in the report's order.
GRAVEST = (
    "summary.traffic_light",
    "exceptions.zone",
    "summary.limit",
    "exceptions.monitor",
    "issued.zone",
    "summary.attention",
    "summary.level",
    "summary.last_day",
    "data_checks.data",
    "data_checks.history",
    "parameters.headline_fit",
    "exceptions.coverage",
    "exceptions.shortfall",
    "exceptions.independence",
    "calibration.calibration",
    "league.headline_against_benchmark",
    "league.confidence_set",
    "study.chosen_model",
    "study.chosen_threshold",
    "study.significant_inputs",
)
# These describe one day, so they flip in the ordinary course of things.
ROUTINE = ("summary.implied_volatility", "study.last_day", "issued.record", "summary.direction")
# Page one repeats a chapter's finding; a flip of both is told once.
ECHOES = {"summary.traffic_light": "exceptions.zone"}


class Flip(Struct, frozen=True):
    """None stands for a finding that an edition does not have."""

    finding: str  # "chapter.finding"
    old: str | None
    new: str | None


def _gravity(flip: Flip) -> tuple[bool, bool, int]:
    rank = GRAVEST.index(flip.finding) if flip.finding in GRAVEST else len(GRAVEST)
    return flip.old is None or flip.new is None, flip.finding in ROUTINE, rank


def flips(old: Mapping[str, str], new: Mapping[str, str]) -> list[Flip]:
    found = [Flip(name, old.get(name), new.get(name)) for name in {**new, **old} if old.get(name) != new.get(name)]
    echoes = [Flip(ECHOES[flip.finding], flip.old, flip.new) for flip in found if flip.finding in ECHOES]
    return sorted((flip for flip in found if flip not in echoes), key=_gravity)
