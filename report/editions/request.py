"""All that an edition is made from, and how that is stored as its `inputs/` folder."""

import zlib
from collections.abc import Mapping
from pathlib import PurePosixPath

import msgspec
from msgspec import Struct

from riskbrief.analysis.holdings import Book, Earlier, Snapshot
from riskbrief.analysis.inputs import Inputs
from riskbrief.report.editions.manifest import sha256

Files = dict[str, bytes]  # by path within an edition

INPUTS = "inputs/inputs.json"
BOOK = "inputs/book.msgpack"  # its prices are binary, and JSON would make them a third larger
_TEMPLATES = "inputs/templates/"
_LOGO = "inputs/logo"


class BuildRequest(Struct, frozen=True):
    inputs: Inputs
    overrides: dict[str, str] = {}  # the user's own templates, by file name
    logo: tuple[str, bytes] | None = None  # file suffix and content

    def fingerprint(self) -> str:
        """Hash the data, the settings, the templates and the code, but nothing that depends on when it is built."""
        timeless = msgspec.structs.replace(
            self.inputs,
            issued=(),
            limit_days=(),
            issued_earlier=None,
            earlier=None,
            previous=None,
            stale_days=0,
            backfilled=False,
        )
        return sha256(msgspec.json.encode([timeless, self.overrides, self.logo]))

    def files(self) -> Files:
        files = {INPUTS: msgspec.json.encode(msgspec.structs.replace(self.inputs, book=None, earlier=None))}
        if self.inputs.book:
            files[BOOK] = _encoded(self.inputs.book, self.inputs.earlier)
        files |= {_TEMPLATES + name: text.encode() for name, text in self.overrides.items()}
        return files | ({_LOGO + self.logo[0]: self.logo[1]} if self.logo else {})


def _encoded(book: Book, earlier: Earlier | None) -> bytes:
    """Years of daily holdings repeat themselves, so they are compressed. The prices already are."""
    holdings = zlib.compress(msgspec.msgpack.encode([book.snapshots, earlier]), 1)
    return msgspec.msgpack.encode([msgspec.structs.replace(book, snapshots=()), holdings])


def inputs_from(content: bytes, book: bytes | None) -> Inputs:
    inputs = msgspec.json.decode(content, type=Inputs)
    if book is None:
        return inputs
    today, holdings = msgspec.msgpack.decode(book, type=tuple[Book, bytes])
    snapshots, earlier = msgspec.msgpack.decode(
        zlib.decompress(holdings), type=tuple[tuple[Snapshot, ...], Earlier | None]
    )
    return msgspec.structs.replace(inputs, book=msgspec.structs.replace(today, snapshots=snapshots), earlier=earlier)


def request_from(files: Mapping[str, bytes]) -> BuildRequest:
    return BuildRequest(
        inputs_from(files[INPUTS], files.get(BOOK)),
        {name.removeprefix(_TEMPLATES): files[name].decode() for name in files if name.startswith(_TEMPLATES)},
        next(((PurePosixPath(name).suffix, files[name]) for name in files if name.startswith(_LOGO)), None),
    )
