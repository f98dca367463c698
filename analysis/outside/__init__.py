"""Forecasts that somebody else made, and their validation."""
