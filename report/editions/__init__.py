"""Editions on disk: their format, publishing them, finding them and proving them."""
