"""Decode a stored JSON file that names its format, so that one from a later release is refused and never misread."""

from typing import TypeVar

import msgspec
from msgspec import Struct

from riskbrief.analysis.errors import InputError

Stored = TypeVar("Stored")


class Versioned(Struct, kw_only=True):
    format: int


def decode_versioned(content: bytes, kind: type[Stored], newest: int, name: object) -> Stored:
    """Raises ValueError if the content is damaged."""
    try:
        if (found := msgspec.json.decode(content, type=Versioned).format) > newest:
            raise InputError(f"{name} has format {found}, and this riskbrief reads up to {newest}: upgrade riskbrief")
        return msgspec.json.decode(content, type=kind)
    except msgspec.DecodeError as error:
        raise ValueError(error) from None
