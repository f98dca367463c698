"""The files behind a book's prices and rates."""

import hashlib
from collections import Counter
from pathlib import Path

from riskbrief.analysis.errors import InputError
from riskbrief.report.sources.book import limits

SUFFIXES = {".csv", ".tsv", ".txt", ".json", ".xlsx", ".xls", ".xlsb", ".ods"}


def files_in(folder: Path) -> list[Path]:
    files = sorted(path for path in folder.iterdir() if path.suffix.lower() in SUFFIXES and path.name[0] not in ".~")
    if twice := [stem for stem, count in Counter(path.stem for path in files).items() if count > 1]:
        raise InputError(f"{folder} has more than one file for {', '.join(twice)}; keep one")
    return files


def digest_of(path: Path) -> str:
    """Return a digest of the name and content of a file, or of the files in a folder."""
    digest = hashlib.sha256()
    try:
        for each in files_in(path) if path.is_dir() else [path]:
            if not each.is_file() or each.stat().st_size > limits.MAX_PLAIN_BYTES:
                each.stat()
                raise InputError(f"{each} must be a file of at most {limits.MAX_PLAIN_BYTES // 10**6} MB")
            with each.open("rb") as file:
                digest.update(bytes(each) + hashlib.file_digest(file, "sha256").digest())
    except OSError as error:
        raise InputError(f"{error.filename}: cannot be read: {error.strerror}") from None
    return digest.hexdigest()
