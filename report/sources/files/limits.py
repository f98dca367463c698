"""How large a file may be. A century of daily closes is about 26,000 rows and 2 MB."""

MAX_BYTES = 40_000_000
MAX_UNPACKED_BYTES = 80_000_000  # of a workbook
MAX_ROWS = 200_000
MAX_COLUMNS = 2_000
MAX_CELLS = 2_500_000
MAX_WORKBOOK_CELLS = 1_500_000
HEAD_ROWS = 300  # the table must begin within these
