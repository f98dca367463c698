"""Compare two editions on disk, and put the result into words and files."""
