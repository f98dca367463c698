"""The commented settings file that `riskbrief init` writes. It is made from the settings' own descriptions."""

import json
from collections.abc import Iterator
from typing import Any

import msgspec

from riskbrief.report.config.schema import OPTIONAL_CHAPTERS, Config, choices_in

_OPENING = """\
# Settings for riskbrief. To change one, remove the "#" before it. Paths are relative to this file.
# A value shown is the default, or an example where the line above it says so.
# Secrets come from the environment only: FRED_API_KEY, RISKBRIEF_SMTP_PASSWORD and RISKBRIEF_SMTP_CLIENT_SECRET.
"""
_CLOSING = """
# To cover several series, list each one. An entry takes the settings of [data], and may override any table.
# [[series]]
# id = "SP500"
#
# [[series]]
# id = "DAX"
# prices = "dax.csv"
# report.position = 5_000_000
# mail.to = ["europe@example.com"]
"""


def _lines(name: str, schema: dict[str, Any]) -> Iterator[str]:
    choices, default = choices_in(schema), schema.get("default")
    value = default
    if default in (None, [], (), {}):
        value = OPTIONAL_CHAPTERS if name == "chapters" else (choices or schema["examples"])[0]
    listed = f" ({', '.join(choices)})" if choices else ""
    yield f"\n## {schema['description']}{listed}.{'' if value == default else ' For example:'}"
    yield f"# {name} = {json.dumps(value, ensure_ascii=False, separators=(', ', ' = '))}"


def commented_settings() -> str:
    tables = msgspec.json.schema(Config)["$defs"]
    lines = [_OPENING.rstrip()]
    for table in msgspec.structs.fields(Config):
        lines.append(f"\n[{table.encode_name}]")
        for name, schema in tables[table.type.__name__]["properties"].items():
            lines.extend(_lines(name, schema))
    return "\n".join([*lines, _CLOSING])
