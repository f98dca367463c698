"""The files in `_delivery/`, beside the editions. Unlike a cache they cannot be rebuilt, so none is ever guessed at."""

from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from analysis.errors import InputError
from report.errors import RunError
from report.files import replace_file

FOLDER = "_delivery"
FORMAT = 1


class Versioned(Struct, kw_only=True):
    format: int


Stored = TypeVar("Stored", bound=Versioned)


def read(path: Path, kind: type[Stored]) -> Stored:
    """The file's content, or an empty one where there is no file yet."""
    try:
        content = path.read_bytes()
        if (found := msgspec.json.decode(content, type=Versioned).format) > FORMAT:
            raise InputError(f"{path} has format {found}, and this riskbrief reads up to {FORMAT}: upgrade riskbrief")
        return msgspec.json.decode(content, type=kind)
    except FileNotFoundError:
        return kind(format=FORMAT)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise RunError(
            f"the delivery record {path} is damaged ({error}); restore it, or move it away to send its mails again"
        ) from None


def write(path: Path, stored: Versioned) -> None:
    """The caller holds the lock."""
    replace_file(path, msgspec.json.format(msgspec.json.encode(stored)) + b"\n")
