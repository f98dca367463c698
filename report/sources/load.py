"""Load the histories that the `[data]` settings ask for."""

import logging
from datetime import date, datetime, timedelta
from pathlib import Path

from riskbrief.analysis.inputs import Panel, Prices, Source
from riskbrief.analysis.settings import Settings
from riskbrief.report import clock
from riskbrief.report.cache import Cache
from riskbrief.report.errors import RunError
from riskbrief.report.folders import cache_folder
from riskbrief.report.sources import demo, history
from riskbrief.report.sources.book.load import LoadedBook, load_book
from riskbrief.report.sources.book.settings import BookSettings
from riskbrief.report.sources.book.window import book_inputs_at
from riskbrief.report.sources.corrections import settled, warn_of_unused
from riskbrief.report.sources.files.read import read_implied, read_panel, read_prices, source_of
from riskbrief.report.sources.fred import KNOWN, Fred
from riskbrief.report.sources.fred_replies import Reply
from riskbrief.report.sources.history import History
from riskbrief.report.sources.request import DataSettings, is_fred_id
from riskbrief.report.sources.series import Loaded, Series
from riskbrief.report.sources.units import check_price_level
from riskbrief.report.sources.window import inputs_at, usual_start, window_of

log = logging.getLogger(__name__)

SHORT_BY = timedelta(31)


def load(
    data: DataSettings, fred: Fred, history_folder: Path, as_of: date | None, settings: Settings | None = None
) -> Loaded:
    """Read or fetch the whole histories. What FRED sent is stored only if the window at `as_of` is accepted."""
    settings = settings or Settings()
    fetches = _Fetches(fred, history_folder, clock.now())
    panel, panel_source = _panel(data)
    closes = _closes(data, fetches)
    loaded = Loaded(data=data, closes=closes, implied=_implied(data, fetches), panel=panel, panel_source=panel_source)
    if fetches.unsaved:
        inputs_at(loaded, as_of, settings)
        fetches.save()
    _warn_if_short(loaded, as_of)
    warn_of_unused(settled(closes, settings.doubts), settings.doubts)
    return loaded


def load_holdings(
    data: DataSettings, settings: BookSettings, fred: Fred, history_folder: Path, as_of: date | None
) -> LoadedBook:
    """Read a book's holdings. What FRED sent for it is stored only if the book at `as_of` is accepted."""
    fetches = _Fetches(fred, history_folder, clock.now())

    def fetch(series: str) -> Series:
        try:
            return _series_of(fetches.fetch(series))
        except RunError as error:
            raise RunError(f"{error}. {fred.advice}") from None

    loaded = load_book(data, settings, fetch, Cache(cache_folder()), as_of)
    if fetches.unsaved:
        book_inputs_at(loaded, as_of, Settings())
        fetches.save()
    return loaded


def fetch_unsaved(fred: Fred, series: str) -> Series:
    """What FRED serves now, without reading or writing the stored history."""
    return _series_of(history.merged(History(series=series, closes=()), fred.fetch(series), clock.now()))


class _Fetches:
    """FRED's replies merged with the stored histories, in memory until `save`."""

    def __init__(self, fred: Fred, folder: Path, now: datetime) -> None:
        self.fred, self.folder, self.now = fred, folder, now
        self.unsaved: dict[str, Reply] = {}

    def fetch(self, series: str) -> History:
        reply = self.fred.fetch(series)
        stored = history.read(self.folder, series)
        merged = history.merged(stored, reply, self.now)
        if merged != stored:
            self.unsaved[series] = reply
        return merged

    def save(self) -> None:
        for series, reply in self.unsaved.items():
            history.record(self.folder, series, reply, self.now)


def _closes(data: DataSettings, fetches: _Fetches) -> Series:
    if data.prices is not None:
        return read_prices(Path(data.prices), data, keep_faults=True)
    if data.demo:
        return demo.demo_closes()
    try:
        seen = fetches.fetch(data.name)
    except RunError as error:
        raise RunError(f"{error}. {fetches.fred.advice}") from None
    check_price_level(data.name, seen.units)
    return _series_of(seen)


def _implied(data: DataSettings, fetches: _Fetches) -> Series | None:
    if data.implied is None:
        return None
    if not is_fred_id(data.implied):
        return read_implied(Path(data.implied), data)
    series = data.implied.upper()
    try:
        return _series_of(fetches.fetch(series))
    except RunError as error:
        stored = history.read(fetches.folder, series)
        if not stored.closes:
            raise RunError(f"{error}, and none is stored. Try again, or give --implied-vol a file or none") from None
        log.warning("%s. Using the stored values, which end on %s", error, stored.closes[-1].day)
        return _series_of(stored)


def _panel(data: DataSettings) -> tuple[Panel | None, Source | None]:
    if data.panel is not None:
        return read_panel(Path(data.panel), data), source_of(Path(data.panel))
    return (demo.demo_panel(), demo.PANEL_SOURCE) if data.demo else (None, None)


def _series_of(seen: History) -> Series:
    title, owner = KNOWN.get(seen.series, (seen.title, ""))
    kept = [(close.day, close.close, close.first_seen) for close in seen.closes if close.close is not None]
    dates, closes, moments = zip(*kept, strict=True)
    days = {moment: clock.new_york_date(moment) for moment in set(moments)}
    source = Source(kind="fred", name=seen.series, title=title, owner=owner)
    return Series(source, Prices(dates, closes), tuple(map(days.__getitem__, moments)))


def _warn_if_short(loaded: Loaded, as_of: date | None) -> None:
    dates = window_of(loaded.closes, loaded.data.start, as_of).dates
    expected = loaded.data.start or usual_start(dates[-1])
    if dates[0] - expected > SHORT_BY:
        log.warning(
            "The window is shorter than expected: %s starts on %s, not %s, and has %d closes",
            *(loaded.data.name, dates[0], expected, len(dates)),
        )
