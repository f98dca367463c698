"""Conclusions that flipped, the gravest first."""

from collections.abc import Mapping

from msgspec import Struct

# Any other finding follows these, in the report's order.
GRAVEST = (
    "summary.traffic_light",
    "summary.limit",
    "exceptions.monitor",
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
REPEATED = "exceptions.zone"  # page one has it as its traffic light
# Codes that editions of release 0.1 hold, with today's code for the same conclusion.
FORMER_CODES = dict.fromkeys(["beyond the 97.5% VaR", "beyond the 95% VaR"], "beyond a lower VaR")


class Flip(Struct, frozen=True):
    """None stands for a finding that an edition does not have."""

    finding: str  # "chapter.finding"
    old: str | None
    new: str | None


def _gravity(flip: Flip) -> tuple[bool, bool, int]:
    rank = GRAVEST.index(flip.finding) if flip.finding in GRAVEST else len(GRAVEST)
    return flip.old is None or flip.new is None, flip.finding in ROUTINE, rank


def flips(old: Mapping[str, str], new: Mapping[str, str], *, same_code: bool = True) -> list[Flip]:
    """Between editions built by different code, a finding that only one of them has is no flip."""
    old, new = ({name: FORMER_CODES.get(code, code) for name, code in each.items()} for each in (old, new))
    names = [name for name in new | old if name != REPEATED and (same_code or (name in old and name in new))]
    return sorted((Flip(n, old.get(n), new.get(n)) for n in names if old.get(n) != new.get(n)), key=_gravity)
