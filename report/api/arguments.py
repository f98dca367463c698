"""Turn a function's arguments into what the command line and the settings file would give."""

import datetime
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from riskbrief.analysis.errors import InputError
from riskbrief.report.api.frames import save_frame
from riskbrief.report.config import ConfigFile, read_config
from riskbrief.report.folders import scratch_folder

PathLike: TypeAlias = str | os.PathLike[str]
Data: TypeAlias = "pd.Series[Any] | pd.DataFrame | PathLike"
SettingsLike: TypeAlias = Mapping[str, Any] | PathLike
DateLike: TypeAlias = datetime.date | np.datetime64 | str


@contextmanager
def argument_folder() -> Iterator[Path]:
    """Yield a temporary folder for pandas objects. Each is saved under its argument's name, which errors then give."""
    with scratch_folder() as folder:
        try:
            yield folder
        except InputError as error:
            raise InputError(str(error).replace(f"{folder}{os.sep}", "")) from None


def as_setting(value: Any, name: str, folder: Path) -> Any:
    """Return a value as a settings file would hold it. A pandas object becomes the path of a file in `folder`."""
    if isinstance(value, pd.Series | pd.DataFrame):
        save_frame(value, folder / name)
        return str(folder / name)
    if isinstance(value, Mapping):
        return {_plain(key): as_setting(each, f"{name}.{key}", folder) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [as_setting(each, f"{name}.{at}", folder) for at, each in enumerate(value)]
    return _plain(value)


def _plain(value: object) -> object:
    if isinstance(value, datetime.datetime | np.datetime64):
        return pd.Timestamp(value).date()
    if isinstance(value, np.generic):
        return value.item()
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def check_is_data(**arguments: object) -> None:
    for name, value in arguments.items():
        if not isinstance(value, pd.Series | pd.DataFrame | str | os.PathLike):
            raise InputError(f"{name} must be a pandas Series, a DataFrame or a path, not {type(value).__name__}")


def as_date(value: DateLike, name: str) -> datetime.date:
    try:
        return datetime.date.fromisoformat(str(_plain(value)))
    except ValueError:
        raise InputError(f"{name}: {value} is not a date of the form 2026-11-13") from None


def settings_file(settings: SettingsLike | None, folder: Path) -> ConfigFile:
    """Unlike the commands, this never reads a `riskbrief.toml` that it was not given."""
    if settings is None or isinstance(settings, Mapping):
        return ConfigFile(None, as_setting(settings or {}, "settings", folder), [])
    return read_config(Path(settings))
