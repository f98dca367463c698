"""Read the settings file, and lay its tables, its `[[series]]` entries and the flags over each other."""

import os
import tomllib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from riskbrief.analysis.errors import InputError
from riskbrief.report.config.explain import explain
from riskbrief.report.config.schema import ENTRIES, Config, DoubtConfig
from riskbrief.report.sources.request import is_fred_id

DEFAULT_FILE = Path("riskbrief.toml")
MOST_BYTES = 1_000_000
MOST_SERIES = 1000

Tables = dict[str, Any]


def _merged(base: Tables, over: Tables) -> Tables:
    both = {name for name in base.keys() & over.keys() if isinstance(base[name], dict) and isinstance(over[name], dict)}
    return base | over | {name: base[name] | over[name] for name in both}


# Settings that name a file or folder, which is then relative to the settings file.
_PATHS = {
    "data": ("prices", "panel", "implied_vol", "holdings", "fx"),
    "book": ("prices", "actual_pnl"),
    "report": ("logo", "templates", "quarto"),
    "mail": ("ca_file", "drop"),
}


# When a flag asks for another source, what the file says of its own source does not apply.
_OF_PRICES = ("prices", "demo", "demo_book", "column", "sheet", "shift_days")
_OF_A_DEMO = (*_OF_PRICES, "series", "implied_vol", "holdings", "fx", "currency")
_REPLACED_BY = {
    "prices": _OF_PRICES,
    "demo": _OF_A_DEMO,
    "demo_book": _OF_A_DEMO,
    "holdings": ("demo", "demo_book", "implied_vol", "panel"),
}


def _anchored(tables: Tables, folder: Path) -> Tables:
    def is_path(name: str, value: object) -> bool:
        if not isinstance(value, str) or not value:
            return False
        return {"implied_vol": not is_fred_id(value), "quarto": "/" in value, "fx": value.lower() != "fred"}.get(
            name, True
        )

    def anchored(name: str, value: object) -> object:
        if isinstance(value, list):
            return [anchored(name, each) for each in value]
        # Unlike Path's expanduser, this one never raises.
        return str(folder / os.path.expanduser(str(value))) if is_path(name, value) else value  # noqa: PTH111

    paths = {
        table: {name: anchored(name, tables[table][name]) for name in names if name in tables[table]}
        for table, names in _PATHS.items()
        if isinstance(tables.get(table), dict)
    }
    return _merged(tables, paths)


def _entry_tables(entry: object) -> Tables:
    """In a `[[series]]` entry, `id` names the series, other plain values belong to `[data]`, and tables override."""
    if not isinstance(entry, dict) or "id" not in entry:
        raise InputError('each [[series]] needs an id, such as id = "SP500"')
    tables = {name: value for name, value in entry.items() if isinstance(value, dict) or name in ENTRIES}
    plain = {"series" if name == "id" else name: value for name, value in entry.items() if name not in tables}
    return _merged(tables, {"data": plain})


def _read(path: Path) -> Tables:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
        if len(content) > MOST_BYTES:
            raise InputError(f"{path} is larger than the limit of {MOST_BYTES:,} bytes")
        return tomllib.loads(content.decode("utf-8-sig"))
    except OSError as error:
        raise InputError(f"the settings file {path} cannot be read: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:  # also a number too long, or brackets too deep
        raise InputError(f"{path} is not valid TOML: {error}") from None


@dataclass(frozen=True)
class ConfigFile:
    """The shared tables and the `[[series]]` entries of one settings file, which may be absent."""

    path: Path | None
    shared: Tables
    entries: list[Tables]

    def _config(self, tables: Tables, flags: Tables) -> Config:
        tables = _anchored(tables, self.path.parent) if self.path else tables
        if isinstance(tables.get("data"), dict):
            replaced = {name for flag in flags for name in _REPLACED_BY.get(flag, ())}
            tables = tables | {"data": {name: v for name, v in tables["data"].items() if name not in replaced}}
        tables = tables | {"book": {}} if "demo_book" in flags else tables
        try:
            return msgspec.convert(_merged(tables, {"data": flags}), Config)
        except msgspec.ValidationError as error:
            raise InputError(f"{f'{self.path}: ' if self.path else ''}{explain(error)}") from None

    @property
    def common(self) -> Config:
        """The settings without any series' overrides."""
        return self._config(self.shared, {})

    def _is_other_series(self, config: Config) -> bool:
        """Whether the flags chose another series than the one that the file's settled doubts are about."""
        own = self.shared.get("data", {})
        if "series" in own:
            return str(own["series"]).casefold() != config.data.name.casefold()
        return config.data.demo and not own.get("demo")

    def series(self, **flags: object) -> list[Config]:
        """Each series' settings, with the command line's `[data]` flags on top. Flags that pick a source pick one."""
        given = {name: value for name, value in flags.items() if value is not None}
        entries = self.entries
        if {"series", *_REPLACED_BY} & given.keys():
            wanted = str(given.pop("series", "")).casefold()
            entries = [entry for entry in entries if str(entry["data"]["series"]).casefold() == wanted]
            given |= {"series": flags["series"]} if wanted and not entries else {}
        configs = [self._config(_merged(self.shared, entry), given) for entry in entries or [{}]]
        if configs[0].doubts != DoubtConfig() and not entries and self._is_other_series(configs[0]):
            configs = [msgspec.structs.replace(configs[0], doubts=DoubtConfig())]
        names = Counter(config.data.name.casefold() for config in configs)
        if twice := [config.data.name for config in configs if names[config.data.name.casefold()] > 1]:
            raise InputError(f"{self.path}: the series {twice[0]} is listed twice")
        return configs


def read_config(path: Path | None) -> ConfigFile:
    """Read the named file, which must exist, or else the default one if it does."""
    if path is None and not DEFAULT_FILE.exists():
        return ConfigFile(None, {}, [])
    path = path or DEFAULT_FILE
    shared = _read(path)
    entries = shared.pop("series", [])
    if not isinstance(entries, list):
        raise InputError(f"{path}: name one series as `series` under [data], or list several, each under [[series]]")
    if len(entries) > MOST_SERIES:
        raise InputError(f"{path} lists {len(entries):,} series; the limit is {MOST_SERIES:,}")
    if len(entries) > 1 and shared.get("doubts"):
        raise InputError(f"{path}: [doubts] is about one series; put it in that one's entry, as doubts.real = [...]")
    return ConfigFile(path, shared, [_entry_tables(entry) for entry in entries])
