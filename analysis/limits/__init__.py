"""Limits: how much of each is used today, and how that has gone over the year."""
