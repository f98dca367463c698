"""The FRED client: the keyed API when FRED_API_KEY is set, and the keyless CSV download otherwise."""

import logging
import os
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from riskbrief.analysis.errors import InputError
from riskbrief.report.errors import RunError
from riskbrief.report.secrets import FRED_KEY, without_secrets
from riskbrief.report.sources import fred_replies as replies
from riskbrief.report.sources.fred_replies import Reply
from riskbrief.report.sources.request import FredSettings, is_fred_id

if TYPE_CHECKING:
    from riskbrief.report.sources.download import Response

log = logging.getLogger(__name__)
T = TypeVar("T")

CALL_SECONDS = 0.6  # FRED allows two calls a second
FIRST_RETRY_SECONDS = 1.0
# Title and owner, which the keyless download does not give. These need no call for their units either.
KNOWN = {
    "SP500": ("S&P 500", "S&P Dow Jones Indices LLC"),
    "DJIA": ("Dow Jones Industrial Average", "S&P Dow Jones Indices LLC"),
    "VIXCLS": ("CBOE Volatility Index: VIX", "Chicago Board Options Exchange"),
    "NASDAQCOM": ("NASDAQ Composite Index", "Nasdaq, Inc."),
    "NASDAQ100": ("NASDAQ 100 Index", "Nasdaq, Inc."),
    "NIKKEI225": ("Nikkei Stock Average, Nikkei 225", "Nikkei Industry Research Institute"),
}


def _quotable(text: str) -> str:
    return without_secrets(text)[:200]


class Fred:
    """Make one for a run: it keeps to the rate limit across calls, and asks for each series once."""

    def __init__(self, settings: FredSettings) -> None:
        self._settings = settings
        self._key = os.environ.get(FRED_KEY, "").strip()
        host = "https://api.stlouisfed.org" if self._key else "https://fred.stlouisfed.org"
        self._host = os.environ.get("RISKBRIEF_FRED_URL", "").rstrip("/") or host
        self._calls: deque[float] = deque(maxlen=1 if self._key else 2)  # downloads may come in pairs
        self._outcomes: dict[str, Reply | InputError | RunError] = {}
        self._lock = threading.Lock()
        self._deadline = 0.0

    def fetch(self, series: str) -> Reply:
        """All that FRED serves of a series. A failure is remembered too, so that it costs one deadline."""
        if not is_fred_id(series):
            raise InputError(f"{series!r} is not a FRED id such as SP500; to read a file, give --prices")
        with self._lock:
            if series not in self._outcomes:
                self._deadline = time.monotonic() + self._settings.deadline
                try:
                    self._outcomes[series] = self._fetch(series)
                except (InputError, RunError) as error:
                    self._outcomes[series] = error
        outcome = self._outcomes[series]
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def _fetch(self, series: str) -> Reply:
        reply = self._from_api(series) if self._key else self._from_csv(series)
        if all(value is None for value in reply.observations.values()):
            raise RunError(f"FRED did not deliver {series}: the reply holds no values")
        return reply

    def _from_csv(self, series: str) -> Reply:
        def read(response: "Response") -> Reply:
            length_known = "Content-Length" in response.headers
            return Reply(replies.csv_observations(response.body, series, length_known=length_known))

        # Replies to a request with no first date have been seen to run days behind.
        return self._call(series, "/graph/fredgraph.csv", {"id": series, "cosd": "1776-07-04"}, read)

    def _from_api(self, series: str) -> Reply:
        query = {"series_id": series, "file_type": "json"}
        if series in KNOWN:
            return Reply(self._api_observations(series, query))
        about = self._call(series, "/fred/series", query, lambda response: replies.description(response.body))
        return Reply(self._api_observations(series, query), _quotable(about.title), _quotable(about.units))

    def _api_observations(self, series: str, query: dict[str, str]) -> replies.Observations:
        found: replies.Observations = {}

        def read(response: "Response") -> bool:
            page = replies.page(response.body)
            rows = [(row.date, row.value) for row in page.observations]
            before = len(found)
            found.update(replies.observations(rows))
            if before == len(found) < page.count:
                raise ValueError("the reply lacks rows that it counts")
            return len(found) >= page.count

        while not self._call(series, "/fred/series/observations", query | {"offset": str(len(found))}, read):
            pass
        return found

    def _call(self, series: str, path: str, query: dict[str, str], read: Callable[["Response"], T]) -> T:
        from riskbrief.report.sources.download import DownloadError, download

        fault, wait = "no time was left", 0.0
        for attempt in range(self._settings.retries + 1):
            if not self._wait_for_turn(wait):
                fault += f", and the deadline is {self._settings.deadline:g} s"
                break
            if attempt:
                log.info("Asking FRED again for %s: %s", series, fault)
            wait = FIRST_RETRY_SECONDS * 2**attempt
            try:
                response = download(self._host + path, self._signed(query), self._deadline)
                if response.status == 200:
                    return read(response)
            except (DownloadError, ValueError) as error:
                fault = str(error)
                continue
            fault = self._refusal(series, response)
            if response.status not in (423, 429) and response.status < 500:
                break
            asked = response.headers.get("Retry-After", "")
            wait = max(wait, float(asked)) if asked.isdecimal() else wait
        raise RunError(f"FRED did not deliver {series}: {fault}")

    def _signed(self, query: dict[str, str]) -> dict[str, str]:
        return query | {"api_key": self._key} if self._key else query

    def _wait_for_turn(self, at_least: float) -> bool:
        """Sleep until the next call is allowed. False, at once, if that is past the deadline."""
        now = time.monotonic()
        full = len(self._calls) == self._calls.maxlen
        turn = max(now + at_least, self._calls[0] + CALL_SECONDS * len(self._calls) if full else now)
        if turn >= self._deadline:
            return False
        time.sleep(turn - now)
        self._calls.append(time.monotonic())
        return True

    def _refusal(self, series: str, response: "Response") -> str:
        """Describe an error status, or raise where the fault is the user's."""
        said = replies.refusal(response.body)
        if response.status == 400 and "api_key" in said and "does not exist" not in said:
            raise InputError("FRED does not accept FRED_API_KEY; correct it, or unset it to use the keyless download")
        if (response.status == 400 and "does not exist" in said) or (response.status == 404 and not self._key):
            raise InputError(f"FRED has no series {series} (HTTP {response.status}); check the id, or give a file")
        return f"it answered HTTP {response.status}" + (f" ({_quotable(said)!r})" if said else "")

    @property
    def advice(self) -> str:
        """What to do when the prices cannot be fetched."""
        first = "Try again later" if self._key else "Set FRED_API_KEY to use the keyed API"
        return f"{first}, give your own file with --prices, or run `make demo`, which needs no FRED"
