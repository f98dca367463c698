"""A workbook's sheet of prices as a grid of cells."""

import io
import re
import subprocess
import sys
import zipfile
from collections.abc import Callable

import msgspec

from riskbrief.analysis.errors import InputError
from riskbrief.report.sources.files import limits, workbook_reader
from riskbrief.report.sources.files.cells import Grid, check_size, shown
from riskbrief.report.sources.files.dates import is_date

Rows = list[list[str]]
SECONDS = 30


def workbook_grid(content: bytes, sheet: str | None, option: str, *, dated: bool = True) -> Grid:
    if content.startswith(b"PK"):
        _check_archive(content)
    sheets = _sheets(content)
    chosen = _choose(sheets, sheet, option, is_date if dated else bool)
    rows = sheets.pop(chosen)
    check_size(len(rows), max(map(len, rows), default=0), 0)
    notes = tuple(row for other in sheets.values() for row in other[: limits.HEAD_ROWS])
    return Grid(rows, list(range(1, len(rows) + 1)), notes=notes, row_word="row")


def _check_archive(content: bytes) -> None:
    try:
        members = zipfile.ZipFile(io.BytesIO(content)).infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise InputError("it is a damaged or incomplete workbook") from None
    if sum(member.file_size for member in members) > limits.MAX_UNPACKED_BYTES:
        raise InputError(f"it unpacks to more than {limits.MAX_UNPACKED_BYTES // 10**6} MB, which is the limit")
    if any(member.filename.lower().endswith(".csv") for member in members):
        raise InputError("it is a ZIP archive; unpack it and give the CSV file inside")


def _sheets(content: bytes) -> dict[str, Rows]:
    command = [sys.executable, "-P", workbook_reader.__file__, str(limits.MAX_WORKBOOK_CELLS)]
    try:
        done = subprocess.run(command, input=content, capture_output=True, timeout=SECONDS, check=False)
    except subprocess.TimeoutExpired:
        raise InputError(f"the workbook took more than {SECONDS} s to open; save its prices as CSV") from None
    if done.returncode == workbook_reader.TOO_LARGE or re.search(rb"(?i)memory|limit exceeded", done.stderr):
        raise InputError(f"the workbook is past the limit of {limits.MAX_WORKBOOK_CELLS:,} cells; save it as CSV")
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip().rpartition("\n")[2].rpartition("Error: ")[2]
        raise InputError(f"the workbook could not be opened ({reason[:200]!r}); save its prices as CSV")
    return dict(msgspec.json.Decoder(tuple[str, Rows]).decode_lines(done.stdout))


def _choose(sheets: dict[str, Rows], wanted: str | None, option: str, is_wanted: Callable[[str], bool]) -> str:
    if wanted in sheets:
        return wanted
    counts = {name: sum(any(map(is_wanted, row)) for row in rows[: limits.HEAD_ROWS]) for name, rows in sheets.items()}
    dated = [name for name, count in counts.items() if 10 * count >= max(counts.values())]
    if wanted is None and len(dated) == 1:
        return dated[0]
    problem = f"it has no sheet {shown(wanted)}" if wanted else "the sheet to read cannot be told"
    raise InputError(f"{problem}; choose with {option} from {', '.join(map(shown, list(sheets)[:12]))}")
