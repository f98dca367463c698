"""`report.xlsx`: what its sheets hold, and how they are written."""
