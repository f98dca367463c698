"""How large a book may be."""

MAX_INSTRUMENTS = 5_000
MAX_CLOSES = 10_000_000  # instruments times days, over all the history that is read
MAX_PLAIN_BYTES = 250_000_000  # of a plain CSV file of prices; other files have the limits of `files.limits`
