"""The settings file: what it may hold, and how it is read."""

import difflib
import os
import re
import tomllib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from analysis.chapters import CHAPTERS, PAGE_ONE
from analysis.errors import InputError
from analysis.settings import ReportSettings, Section, Settings, StudySettings
from report.delivery.settings import MailSettings
from report.sources.request import DataSettings, FredSettings, Location, is_fred_id

DEFAULT_FILE = Path("riskbrief.toml")
MOST_BYTES = 1_000_000
MOST_SERIES = 1000

Tables = dict[str, Any]


class ReportConfig(ReportSettings, frozen=True, kw_only=True):
    logo: Annotated[Location | None, Meta(description="PNG, JPEG or SVG file, shown beside the title")] = None
    templates: Annotated[
        Location | None, Meta(description="Folder of templates that replace those of the same name")
    ] = None
    quarto: Annotated[Location | None, Meta(description="The Quarto program to render with")] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in self.chapters or ():
            if name not in CHAPTERS:
                raise ValueError(f"there is no chapter {name!r}{suggestion(name, CHAPTERS[len(PAGE_ONE) :])}")


class Config(Section, frozen=True, kw_only=True):
    """Everything about one series."""

    report: ReportConfig = ReportConfig()
    data: DataSettings = DataSettings()
    study: StudySettings = StudySettings()
    fred: FredSettings = FredSettings()
    mail: MailSettings = MailSettings()

    @property
    def settings(self) -> Settings:
        """The part that is stored with an edition."""
        report = ReportSettings(**{name: getattr(self.report, name) for name in ReportSettings.__struct_fields__})
        return Settings(report=report, study=self.study)


def suggestion(wrong: str, known: Sequence[str]) -> str:
    nearest = difflib.get_close_matches(wrong.lower(), known, n=1)
    return f"; did you mean {nearest[0]}?" if nearest else f"; the choices are {', '.join(known)}"


def _known_names() -> dict[str, type[Any]]:
    """Every table and `table.setting`, with its type."""
    tables = {field.encode_name: field.type for field in msgspec.structs.fields(Config)}
    settings = {
        f"{name}.{field.encode_name}": field.type
        for name, table in tables.items()
        for field in msgspec.structs.fields(table)
    }
    return tables | settings


def _explain(error: msgspec.ValidationError) -> str:
    problem, _, place = str(error).partition(" - at `$.")
    place = place.removesuffix("`")
    known = _known_names()
    if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", problem, re.DOTALL):
        elsewhere = [name for name in known if name.endswith(f".{unknown[1]}")]
        siblings = [name.rpartition(".")[2] for name in known if name.rpartition(".")[0] == place]
        hint = f"; did you mean {elsewhere[0]}?" if elsewhere else suggestion(unknown[1], siblings)
        return f"unknown setting {f'{place}.' if place else ''}{unknown[1]}{hint}"
    if (invalid := re.fullmatch(r"Invalid enum value '(.*)'", problem)) and place in known:
        schema = msgspec.json.schema(known[place])
        choices = [choice for option in schema.get("anyOf", [schema]) for choice in option.get("enum", [])]
        problem += suggestion(invalid[1], choices) if choices else ""
    return f"{place}: {problem[:1].lower()}{problem[1:]}".replace("`", "").removeprefix(": ")


def _merged(base: Tables, over: Tables) -> Tables:
    both = {name for name in base.keys() & over.keys() if isinstance(base[name], dict) and isinstance(over[name], dict)}
    return base | over | {name: base[name] | over[name] for name in both}


# Settings that name a file or folder, which is then relative to the settings file.
_PATHS = {
    "data": ("prices", "panel", "implied_vol"),
    "report": ("logo", "templates", "quarto"),
    "mail": ("ca_file", "drop"),
}


def _anchored(tables: Tables, folder: Path) -> Tables:
    def is_path(name: str, value: object) -> bool:
        if not isinstance(value, str) or not value:
            return False
        return {"implied_vol": not is_fred_id(value), "quarto": "/" in value}.get(name, True)

    paths = {
        table: {
            name: str(folder / os.path.expanduser(value))  # noqa: PTH111 - unlike Path's, it never raises
            for name in names
            if is_path(name, value := tables[table].get(name))
        }
        for table, names in _PATHS.items()
        if isinstance(tables.get(table), dict)
    }
    return _merged(tables, paths)


def _entry_tables(entry: object) -> Tables:
    """In a `[[series]]` entry, `id` names the series, other plain values belong to `[data]`, and tables override."""
    if not isinstance(entry, dict) or "id" not in entry:
        raise InputError('each [[series]] needs an id, such as id = "SP500"')
    plain = {"series" if name == "id" else name: value for name, value in entry.items() if not isinstance(value, dict)}
    return _merged({name: value for name, value in entry.items() if isinstance(value, dict)}, {"data": plain})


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
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None


@dataclass(frozen=True)
class ConfigFile:
    """The shared tables and the `[[series]]` entries of one settings file, which may be absent."""

    path: Path | None
    shared: Tables
    entries: list[Tables]

    def _config(self, tables: Tables, flags: Tables) -> Config:
        tables = _anchored(tables, self.path.parent) if self.path else tables
        if {"prices", "demo"} & flags.keys() and isinstance(tables.get("data"), dict):
            # Another source was asked for, so what the file says of its own source does not apply.
            replaced = {"prices", "demo", "column", "sheet"} | ({"series", "implied_vol"} if "demo" in flags else set())
            tables = tables | {"data": {name: v for name, v in tables["data"].items() if name not in replaced}}
        try:
            return msgspec.convert(_merged(tables, {"data": flags}), Config)
        except msgspec.ValidationError as error:
            raise InputError(f"{f'{self.path}: ' if self.path else ''}{_explain(error)}") from None

    @property
    def common(self) -> Config:
        """The settings without any series' overrides."""
        return self._config(self.shared, {})

    def series(self, **flags: object) -> list[Config]:
        """Each series' settings, with the command line's `[data]` flags on top. Flags that pick a source pick one."""
        given = {name: value for name, value in flags.items() if value is not None and value is not False}
        entries = self.entries
        if {"series", "prices", "demo"} & given.keys():
            wanted = str(given.pop("series", "")).casefold()
            entries = [entry for entry in entries if str(entry["data"]["series"]).casefold() == wanted]
            given |= {"series": flags["series"]} if wanted and not entries else {}
        configs = [self._config(_merged(self.shared, entry), given) for entry in entries or [{}]]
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
    return ConfigFile(path, shared, [_entry_tables(entry) for entry in entries])
