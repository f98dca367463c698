"""Say what is wrong with a setting, and what was probably meant."""

import re
from typing import Any

import msgspec

from riskbrief.report.config.schema import ENTRIES, TABLES, choices_in
from riskbrief.report.errors import suggestion


def _known_names() -> dict[str, type[Any]]:
    """Every table and `table.setting`, with its type."""
    tables = TABLES | ENTRIES
    settings = {
        f"{name}.{field.encode_name}": field.type
        for name, table in tables.items()
        for field in msgspec.structs.fields(table)
    }
    return tables | settings


def explain(error: msgspec.ValidationError) -> str:
    problem, _, place = str(error).partition(" - at `$.")
    place = place.removesuffix("`")
    known = _known_names()
    if entry := re.fullmatch(rf"({'|'.join(ENTRIES)})\[(\d+)\](.*)", place):
        said = _explained(problem, entry[1] + entry[3], {name: x for name, x in known.items() if entry[1] in name})
        return f"[[{entry[1]}]] number {int(entry[2]) + 1}: {said.removeprefix(f'{entry[1]}: ')}"
    if place in ENTRIES and problem.startswith("Expected `array`"):
        elsewhere = [f", or did you mean {name}?" for name in known if name == f"report.{place}"]
        return f"{place}: write each one under [[{place}]], with two brackets{''.join(elsewhere)}"
    return _explained(problem, place, known)


def _explained(problem: str, place: str, known: dict[str, type[Any]]) -> str:
    if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", problem, re.DOTALL):
        elsewhere = [name for name in known if name.endswith(f".{unknown[1]}")]
        siblings = [name.rpartition(".")[2] for name in known if name.rpartition(".")[0] == place]
        hint = f"; did you mean {elsewhere[0]}?" if elsewhere else suggestion(unknown[1], siblings)
        return f"unknown setting {f'{place}.' if place else ''}{unknown[1]}{hint}"
    if (invalid := re.fullmatch(r"Invalid enum value '(.*)'", problem)) and place in known:
        choices = choices_in(msgspec.json.schema(known[place]))
        problem += suggestion(invalid[1], choices) if choices else ""
    return f"{place}: {problem[:1].lower()}{problem[1:]}".replace("`", "").removeprefix(": ")
