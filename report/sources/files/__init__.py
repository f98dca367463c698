"""One reader for price files, however they were saved: bytes, then a grid of cells, a table, and closes."""
