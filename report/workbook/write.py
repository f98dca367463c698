"""Lay sheets out with XlsxWriter. Each cell is written by its type, so text never becomes a formula or a link."""

import datetime
import io
import textwrap
from collections.abc import Sequence
from typing import Any

import xlsxwriter

from riskbrief.analysis.results import Scalar
from riskbrief.report.document.model import Masthead
from riskbrief.report.workbook.model import Column, Figure, Grid, Paragraph, Sheet, Style

FIRST_DAY = datetime.date(1900, 3, 1)  # spreadsheets have no earlier date that they agree on
LINE_HEIGHT = 15  # points
NARROWEST, WIDEST = 15, 60  # of a column, in characters
NARROWEST_PAGE, WIDEST_UPRIGHT = 90, 110
ALERT, GREY = "#a84300", "#5b6773"
PAPERS = {"letter": 1, "a4": 9}


def workbook_bytes(sheets: Sequence[Sheet], masthead: Masthead, money_decimals: int) -> bytes:
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        created = datetime.datetime.combine(masthead.date, datetime.time())  # the clock would change the bytes
        book.set_properties({"created": created})
        formats = _formats(book, masthead.style.accent, money_decimals)
        for sheet in sheets:
            _SheetWriter(book.add_worksheet(sheet.name), formats).write(sheet, masthead)
    return content.getvalue()


def _formats(book: Any, accent: str, money_decimals: int) -> dict[str, Any]:
    heading = {"bold": True, "font_color": "white", "bg_color": accent, "text_wrap": True, "valign": "top"}
    wrapped = {"text_wrap": True, "valign": "top"}
    looks: dict[str, dict[str, object]] = {
        "text": {
            "num_format": "@",
            "align": "left",
            "indent": 1,
        },  # so it stays text when somebody edits it
        "date": {"num_format": "yyyy-mm-dd", "align": "right"},
        "money": {"num_format": f"#,##0.{'0' * money_decimals}".rstrip(".")},
        "percent": {"num_format": "0.00%"},
        "count": {"num_format": "#,##0"},
        "decimal": {"num_format": "#,##0.0"},
        "quantity": {"num_format": "General"},
        "statistic": {"num_format": "0.0000"},
        "word": {"num_format": "@", "align": "right"},
        "left heading": heading | {"align": "left", "indent": 1},
        "right heading": heading | {"align": "right"},
        "title": wrapped | {"bold": True, "font_size": 15, "font_color": accent},
        "lead": wrapped | {"bold": True, "font_color": accent},
        "alert": wrapped | {"bold": True, "font_color": ALERT},
        "note": wrapped | {"font_color": GREY},
    }
    return {name: book.add_format(look) for name, look in looks.items()}


def _cells(grid: Grid, column: Column) -> list[Scalar]:
    cells = grid.table[column.name]
    return [column.words.get(cell, cell) for cell in cells] if column.words else cells


def _width(cells: Sequence[Scalar], heading: str = "") -> int:
    """A number in too narrow a column shows as ####."""
    texts = (f"{cell:,.2f}" if isinstance(cell, int | float) else cell or "" for cell in cells)
    return min(max(NARROWEST, *(len(text) + 3 for text in (*texts, *heading.split(" ")))), WIDEST)


def _lines(text: str, width: int) -> int:
    return sum(len(textwrap.wrap(line, width)) or 1 for line in text.splitlines()) or 1


def _column_widths(sheet: Sheet) -> list[int]:
    widths = {0: NARROWEST}
    for block in sheet.blocks:
        if isinstance(block, Grid):
            own = [_width(_cells(block, column), column.heading) for column in block.shown()]
        elif isinstance(block, list):
            own = [_width([each.label for each in block]), _width([each.value for each in block])]
        else:
            continue
        widths |= {at: max(width, widths.get(at, 0)) for at, width in enumerate(own)}
    spare = NARROWEST_PAGE - sum(widths.values())
    return [*widths.values(), *([spare] if spare > 0 else [])]  # an empty column makes room for the paragraphs


class _SheetWriter:
    def __init__(self, worksheet: Any, formats: dict[str, Any]) -> None:
        self.worksheet, self.formats = worksheet, formats
        self.row = 0
        self.widths: list[int] = []

    def write(self, sheet: Sheet, masthead: Masthead) -> None:
        self.widths = _column_widths(sheet)
        for at, width in enumerate(self.widths):
            self.worksheet.set_column(at, at, width)
        self._across(f"{masthead.title}: {masthead.subject}", "title", scale=1.5)
        about = (masthead.stamp, masthead.style.organisation, masthead.dateline)
        self._across(" · ".join(filter(None, about)), "alert" if masthead.stamp else "note")
        is_list = sum(not isinstance(block, Paragraph) for block in sheet.blocks) == 1
        follows_text = False
        for block in sheet.blocks:
            self.row += not (follows_text and isinstance(block, Paragraph))
            follows_text = isinstance(block, Paragraph)
            if isinstance(block, Paragraph):
                self._across(block.text, block.tone)
            elif isinstance(block, Grid):
                self._grid(block, is_list=is_list)
            else:
                self._figures(block)
        self.worksheet.hide_gridlines(1 if is_list else 2)
        self.worksheet.set_paper(PAPERS[masthead.style.paper])
        if sum(self.widths) > WIDEST_UPRIGHT:
            self.worksheet.set_landscape()
        self.worksheet.fit_to_pages(1, 0)
        self.worksheet.set_footer(f"&L&A&C{masthead.stamp}&R&P / &N")

    def _across(self, text: str, look: str, scale: float = 1) -> None:
        """A merged cell does not grow with its text, so its height is set here."""
        self.worksheet.merge_range(self.row, 0, self.row, len(self.widths) - 1, "", self.formats[look])
        self._text(0, text, look)
        self.worksheet.set_row(self.row, scale * LINE_HEIGHT * _lines(text, int(sum(self.widths) / scale)) + 2)
        self.row += 1

    def _figures(self, figures: list[Figure]) -> None:
        for label, value, style in figures:
            if value is not None:
                self._text(0, label, "text")
                self._cell(1, value, style, "word")
                self.row += 1

    def _grid(self, grid: Grid, *, is_list: bool) -> None:
        columns, top = grid.shown(), self.row
        for at, column in enumerate(columns):
            self._text(at, column.heading, "left heading" if column.style == "text" else "right heading")
        lines = max(_lines(column.heading, width - 1) for column, width in zip(columns, self.widths, strict=False))
        self.worksheet.set_row(top, LINE_HEIGHT * (lines + is_list) + 4)  # a filter's buttons need a line
        for cells in zip(*(_cells(grid, column) for column in columns), strict=True):
            self.row += 1
            for at, (cell, column) in enumerate(zip(cells, columns, strict=True)):
                self._cell(at, cell, column.style, "text")
        if is_list:
            self.worksheet.freeze_panes(top + 1, 0)
            self.worksheet.repeat_rows(top)
            self.worksheet.autofilter(top, 0, self.row, len(columns) - 1)
        self.row += 1

    def _cell(self, column: int, value: Scalar, style: Style, text_look: str) -> None:
        if isinstance(value, bool):
            self._text(column, "Yes" if value else "No", text_look)
        elif isinstance(value, int | float):
            self.worksheet.write_number(self.row, column, value, self.formats[style])
        elif value and style == "date" and (day := datetime.date.fromisoformat(value)) >= FIRST_DAY:
            self.worksheet.write_datetime(self.row, column, day, self.formats[style])
        elif value:
            self._text(column, value, text_look)

    def _text(self, column: int, text: str, look: str) -> None:
        if text.startswith("<r>"):  # XlsxWriter would take the whole for its own markup, but escapes it in pieces
            self.worksheet.write_rich_string(self.row, column, *text.partition("r"), self.formats[look])
        else:
            self.worksheet.write_string(self.row, column, text, self.formats[look])
