"""Stress tests: what fixed positions would lose in a past period, or under stated shocks."""
