"""What FRED's replies hold. They are read strictly: anything unexpected raises ValueError, and is fetched again."""

import re
from collections.abc import Iterable
from datetime import date
from typing import TypeVar

import msgspec
from msgspec import Struct

T = TypeVar("T")
Observations = dict[date, float | None]  # None on a day that FRED lists without a value


class Reply(Struct, frozen=True):
    observations: Observations
    title: str = ""
    units: str | None = None  # only the keyed API gives them


class Observation(Struct):
    date: str
    value: str


class Page(Struct):
    count: int
    observations: list[Observation]


class Description(Struct):
    title: str
    units: str


class _Descriptions(Struct):
    seriess: tuple[Description]


class _Refusal(Struct):
    error_message: str


def csv_observations(body: bytes, series: str, *, length_known: bool) -> Observations:
    header, *lines = body.decode("utf-8-sig", "replace").splitlines() or [""]
    if header.upper() not in (f"DATE,{series}", f"OBSERVATION_DATE,{series}"):
        raise ValueError("the reply is not the CSV file of this series")
    # FRED ends every row. A proxy may declare the length of a copy that it cut, which leaves the last row the shortest.
    valued = [len(line) for line in lines[-20:-1] if line[-1:].isdigit()]
    if not body.endswith(b"\n") and not (length_known and valued and len(lines[-1]) >= min(valued)):
        raise ValueError("the reply was cut short")
    return observations(line.partition(",")[::2] for line in lines if line)


def observations(rows: Iterable[tuple[str, str]]) -> Observations:
    found: Observations = {}
    for day, text in rows:
        if not re.fullmatch(r"\d{4}-\d\d-\d\d,(-?\d{1,15}(\.\d+)?|\.?)", f"{day},{text}"):
            raise ValueError("the reply has a row that is not a date and a number")
        value = None if text in ("", ".") else float(text)
        if found.setdefault(date.fromisoformat(day), value) != value:
            raise ValueError(f"the reply has two values for {day}")
    return found


def page(body: bytes) -> Page:
    return _decoded(body, Page)


def description(body: bytes) -> Description:
    return _decoded(body, _Descriptions).seriess[0]


def refusal(body: bytes) -> str:
    """FRED's own words for an error, where it sent any."""
    try:
        return _decoded(body, _Refusal).error_message
    except ValueError:
        return ""


def _decoded(body: bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(body, type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise ValueError("the reply is cut short, or not the JSON expected") from None
