"""Load the histories that the `[data]` settings ask for."""

from datetime import date
from pathlib import Path

from analysis.inputs import Prices, Source
from report.errors import RunError
from report.sources import demo
from report.sources.fred import Fred
from report.sources.request import DataSettings
from report.sources.series import Loaded, Series
from report.sources.window import inputs_at

__all__ = ["Fred", "Loaded", "inputs_at", "load"]


def load(data: DataSettings, fred: Fred, history_folder: Path, as_of: date | None) -> Loaded:
    implied = _file(data.implied) if data.implied and not data.from_fred else None
    if data.demo:
        return Loaded(data=data, closes=demo.demo_closes(), panel=demo.demo_panel(), panel_source=demo.PANEL_SOURCE)
    if data.prices is None:
        raise RunError("FRED cannot be fetched yet")
    return Loaded(data=data, closes=_file(data.prices), implied=implied)


def _file(name: str) -> Series:
    header, *rows = (line.split(",") for line in Path(name).read_text().splitlines())
    kept = {date.fromisoformat(day): float(close) for day, close in rows if close not in ("", ".")}
    return Series(
        Source(kind="file", name=Path(name).name, column=header[1]), Prices(tuple(kept), tuple(kept.values()))
    )
