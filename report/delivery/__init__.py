"""Deliver editions by mail and to a drop folder, and tell the operator when the daily job is in trouble."""
