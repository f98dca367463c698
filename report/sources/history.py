"""The local history of the closes that FRED has served: one JSON file a series, which only ever grows."""

import logging
from datetime import date, datetime
from pathlib import Path

import msgspec
from msgspec import Struct, structs

from riskbrief.analysis.errors import InputError
from riskbrief.report.errors import RunError
from riskbrief.report.files import locked, replace_file
from riskbrief.report.sources.fred_replies import Reply
from riskbrief.report.versioned import decode_versioned

log = logging.getLogger(__name__)

FORMAT = 1


class Replaced(Struct, frozen=True, array_like=True):
    close: float | None
    until: datetime


class Close(Struct, frozen=True, array_like=True):
    day: date
    close: float | None  # None once FRED has withdrawn it
    first_seen: datetime
    earlier: tuple[Replaced, ...] = ()


class History(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    series: str
    title: str = ""
    units: str | None = None
    closes: tuple[Close, ...]


def read(folder: Path, series: str) -> History:
    path = folder / f"{series}.json"
    try:
        content = path.read_bytes()
    except FileNotFoundError:
        return History(series=series, closes=())
    except OSError as error:
        raise RunError(f"The history {path} cannot be read: {error.strerror}") from None
    try:
        return _decoded(content, series, path)
    except ValueError as error:
        raise InputError(
            f"The history {path} is damaged ({error}); restore it, or move it away to start anew"
        ) from None


def _decoded(content: bytes, series: str, path: Path) -> History:
    history = decode_versioned(content, History, FORMAT, path)
    days = [close.day for close in history.closes]
    if history.series != series or days != sorted(set(days)):
        raise ValueError("another series, or dates out of order")
    return history


def merged(history: History, reply: Reply, now: datetime) -> History:
    """The history with what the reply adds. No day is ever dropped, and a replaced value is kept beside the new."""
    closes = {close.day: close for close in history.closes}
    ours = max((close.day for close in history.closes if close.close is not None), default=date.min)
    theirs = max(day for day, value in reply.observations.items() if value is not None)
    for day, value in reply.observations.items():
        known = closes.get(day)
        if known is None:
            if value is not None:
                closes[day] = Close(day, value, now)
        elif value != known.close and (theirs > ours or (theirs == ours and _is_news(known, value))):
            closes[day] = Close(day, value, known.first_seen, (*known.earlier, Replaced(known.close, now)))
    return structs.replace(
        history,
        title=history.title or reply.title,
        units=reply.units or history.units,
        closes=tuple(closes[day] for day in sorted(closes)),
    )


def _is_news(known: Close, value: float | None) -> bool:
    """A reply with no newer close may be a stale copy, so it can neither withdraw a value nor bring an old one back."""
    return value is not None and all(value != old.close for old in known.earlier)


def record(folder: Path, series: str, reply: Reply, now: datetime) -> History:
    """Merge a reply into the stored history, which another run may have changed since it was read."""
    path = folder / f"{series}.json"
    try:
        with locked(folder / ".lock"):
            before = read(folder, series)
            after = merged(before, reply, now)
            if after != before:
                replace_file(path, msgspec.json.encode(after).replace(b']],["', b']],\n["') + b"\n")  # a day a line
                _log_revisions(before, after)
    except OSError as error:
        raise RunError(f"The history {path} cannot be written: {error.strerror or error}") from None
    return after


def _log_revisions(before: History, after: History) -> None:
    old = {close.day: close.close for close in before.closes}
    revised = [close for close in after.closes if old.get(close.day, close.close) != close.close]
    if revised:
        shown = "; ".join(f"{new.day} from {old[new.day] or 'blank'} to {new.close or 'blank'}" for new in revised[-5:])
        log.warning("FRED revised %d of the closes of %s: %s", len(revised), after.series, shown)
