"""The commented settings file that `riskbrief init` writes. It is made from the settings' own descriptions."""

import json
from collections.abc import Iterator
from typing import Any

import msgspec

from riskbrief.report.config.schema import OPTIONAL_CHAPTERS, TABLES, Config, choices_in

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

# Your own stress tests, beside the built-in ones: two dates, or shocks, or a loss for a reverse test.
# [[stress]]
# name = "Covid"
# from = 2020-02-19
# to = 2020-03-23
#
# [[stress]]
# name = "Shares down a fifth"
# shocks = { SP500 = -0.20 }

# Limits besides report.limit: on a measure or a stress loss, as money, share_of_nav or multiple.
# [[limit]]
# name = "Stress loss"
# stress = "worst"
# share_of_nav = 0.35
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
    for heading, table in TABLES.items():
        lines.append(f"\n[{heading}]")
        for name, schema in tables[table.__name__]["properties"].items():
            lines.extend(_lines(name, schema))
    return "\n".join([*lines, _CLOSING])
