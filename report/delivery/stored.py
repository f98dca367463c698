"""The files in `_delivery/`, beside the editions. Unlike a cache they cannot be rebuilt, so none is ever guessed at."""

from pathlib import Path
from typing import TypeVar

import msgspec

from riskbrief.report.errors import RunError
from riskbrief.report.files import replace_file
from riskbrief.report.versioned import Versioned, decode_versioned

FOLDER = "_delivery"
FORMAT = 1


Stored = TypeVar("Stored", bound=Versioned)


def read(path: Path, kind: type[Stored]) -> Stored:
    """The file's content, or an empty one where there is no file yet."""
    try:
        return decode_versioned(path.read_bytes(), kind, FORMAT, path)
    except FileNotFoundError:
        return kind(format=FORMAT)
    except ValueError as error:
        raise RunError(
            f"the delivery record {path} is damaged ({error}); restore it, or move it away to send its mails again"
        ) from None


def write(path: Path, stored: Versioned) -> None:
    """The caller holds the lock."""
    replace_file(path, msgspec.json.format(msgspec.json.encode(stored)) + b"\n")
