"""A small program: a workbook on standard input, its sheets as JSON on standard output.

It runs apart, under a memory cap, because the library lays out a whole sheet before its size can be asked, and
aborts the process when it cannot: two cells in opposite corners are enough.
"""

import contextlib
import io
import json
import sys

MEMORY_CAP = 380_000_000
TOO_LARGE = 3  # exit status


def as_text(value: object) -> str:
    """A typed cell as text. A fraction gets an exponent, which shows that its point is a decimal mark."""
    if isinstance(value, float):
        return f"{value:.0f}" if value.is_integer() else f"{value:.16e}"
    return "" if value is None else str(value).strip()


def main(most_cells: int) -> None:
    import resource

    from python_calamine import CalamineWorkbook

    with contextlib.suppress(ValueError):  # macOS has no such cap; the caller's time limit remains
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    for name in workbook.sheet_names:
        sheet = workbook.get_sheet_by_name(name)
        most_cells -= (sheet.total_height + 1) * (sheet.total_width + 1)
        if most_cells < 0:
            sys.exit(TOO_LARGE)
        rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        print(json.dumps([name, [[as_text(getattr(cell, "value", cell)) for cell in row] for row in rows]]))


if __name__ == "__main__":
    main(int(sys.argv[1]))
