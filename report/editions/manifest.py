"""`manifest.json`: what an edition is, and the hash of each of its files."""

import datetime
import hashlib

from msgspec import Struct
from msgspec.structs import replace

from riskbrief.analysis.measures import MAIN_ES, MAIN_VAR
from riskbrief.analysis.position import share_of_value
from riskbrief.analysis.settings import Settings
from riskbrief.report.errors import RunError
from riskbrief.report.versioned import decode_versioned

FORMAT = 1
MANIFEST = "manifest.json"


class Summary(Struct, frozen=True, kw_only=True):
    """The part of a manifest that lists of editions need."""

    series: str
    date: datetime.date
    target_date: datetime.date
    fingerprint: str  # of the data, the settings, the templates and the code
    formats: tuple[str, ...]
    demo: bool
    backfilled: bool
    stale_days: int
    headline: dict[str, float | None]
    zone: str | None
    concerns: tuple[str, ...] = ()  # what page one calls attention to
    limit_used: float | None = None
    currency: str | None = None  # set for a book alone, whose headline numbers are in money; it may be empty
    var_of_nav: float | None = None  # the main VaR and ES as shares of net asset value, or of a series' value
    es_of_nav: float | None = None
    is_backtest: bool = False  # it validates somebody else's forecasts and makes none; `headline` holds its count
    issued_earlier: bool = False  # an earlier revision of this close holds the forecast that counts

    @property
    def issued(self) -> bool:
        """Whether its forecast is the one that the next day is judged against."""
        return not (self.backfilled or self.stale_days or self.issued_earlier)


class Manifest(Summary, frozen=True, kw_only=True):
    format: int
    change: float = 0.0  # of the 99% VaR on the day, as a share of the day before's
    findings: dict[str, str]  # by "chapter.finding"
    settings: Settings
    tools: dict[str, str]
    files: dict[str, str]  # SHA-256 by path


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _with_shares(manifest: Manifest) -> Manifest:
    """Release 0.1 stored only the log returns of a long position."""
    var, es = (share_of_value(manifest.headline[each.name] or 0, None) for each in (MAIN_VAR, MAIN_ES))
    return replace(manifest, var_of_nav=var, es_of_nav=es)


def decode_manifest(content: bytes, edition: object) -> Manifest:
    try:
        manifest = decode_versioned(content, Manifest, FORMAT, edition)
    except ValueError as error:
        raise RunError(
            f"the manifest of {edition} is damaged ({error}); restore it, or move the edition away"
        ) from None
    if any(name.startswith("/") or ".." in name.split("/") for name in manifest.files):
        raise RunError(f"the manifest of {edition} names a file outside the edition")
    lacks_shares = manifest.var_of_nav is None and manifest.currency is None and not manifest.is_backtest
    return _with_shares(manifest) if lacks_shares else manifest
