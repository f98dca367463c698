"""The `[[stress]]` and `[[limit]]` entries of a settings file."""

from collections import Counter
from collections.abc import Sequence

from riskbrief.analysis.measures import HORIZONS, ONE_DAY
from riskbrief.analysis.settings import ReportSettings
from riskbrief.analysis.stress_settings import EXPOSURES, REPORT_LIMIT, Limit, Scenario

MOST_ENTRIES = 200


class ScenarioConfig(Scenario, frozen=True, kw_only=True, forbid_unknown_fields=True):
    def __post_init__(self) -> None:
        self.check()


class LimitConfig(Limit, frozen=True, kw_only=True, forbid_unknown_fields=True):
    def __post_init__(self) -> None:
        self.check()
        known = [*(each.name for each in ONE_DAY), *EXPOSURES]
        if self.measure and self.measure not in known:
            raise ValueError(f"measure must be one of {', '.join(known)}; give a longer horizon as days = 10")
        if self.days not in HORIZONS:
            raise ValueError(f"days must be one of {', '.join(map(str, HORIZONS))}")


def check_entries(
    scenarios: Sequence[Scenario], limits: Sequence[Limit], report: ReportSettings, *, is_book: bool
) -> None:
    taken = [REPORT_LIMIT] if report.limit else []
    for table, entries, names in (("stress", scenarios, []), ("limit", limits, taken)):
        if len(entries) > MOST_ENTRIES:
            raise ValueError(f"{table}: there are {len(entries):,} entries, and the limit is {MOST_ENTRIES}")
        if entries and not is_book and not report.position:
            raise ValueError(f"{table}: a single series needs report.position for this")
        if twice := [name for name, count in Counter([*names, *(x.name for x in entries)]).items() if count > 1]:
            raise ValueError(f"{table}: the name {twice[0]!r} is used twice")
    if not is_book and (needy := [each.name for each in limits if each.group or each.reference]):
        raise ValueError(f"limit: {needy[0]!r} has a group or a reference, which only a book can have")
